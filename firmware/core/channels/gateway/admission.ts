import { GATEWAY_PORT } from '../../../protocol/constants.ts';
import type { Board } from '../../board/board.ts';
import { constantTimeEqual, hashText } from '../../board/crypto.ts';
import type { Upgrade } from '../../board/sockets.ts';

/** Why a client may not use the gateway under the present settings, or null if it may. */
export function refusalOf(board: Board, upgrade: Upgrade): string | null {
  const token = board.settings.get('gateway.token');

  const digest = (text: string): string => hashText(board.host, text);
  if (token && tokensIn(upgrade).some((given) => constantTimeEqual(digest(given), digest(token))))
    return null;
  if (board.settings.get('gateway.open') !== 'true') {
    return token ? 'The token is missing or wrong.' : 'The gateway is closed until gateway.token is set.';
  }
  // Browsers always name the page. Some libraries name the gateway itself, where no page can come from.
  const ownOrigin = `http://${board.host.network.status().address}:${GATEWAY_PORT}`;
  return upgrade.origin === '' || upgrade.origin === ownOrigin ? null : 'A web page needs the token.';
}

function tokensIn({ target, authorization }: Upgrade): string[] {
  const bearer = /^Bearer +(\S+)/i.exec(authorization)?.[1] ?? '';
  const query = /[?&]token=([^&]*)/.exec(target)?.[1] ?? '';
  // Tokens are ASCII, and people paste them into a URL both escaped and as they are.
  const unescaped = query.replace(/%([\da-f]{2})/gi, (_, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
  return [bearer, query, unescaped];
}
