import type { ClientSide } from '../../api/channel.ts';
import type { FleetClient } from '../../api/client.ts';
import type { Method } from '../../api/methods.ts';

/** Longer than a page pauses between the pieces of a backup. */
const IDLE_MS = 10_000;

/**
 * A page's way to an engine that could not start. That engine lasts as long as it has a client, so the line is
 * dropped when not in use, and a later try starts another.
 */
export function rescueLine(
  connect: () => Promise<FleetClient>,
  emit: ClientSide['emit'],
): { isOpen(): boolean; call(method: string, params: unknown): Promise<unknown>; close(): void } {
  let line: Promise<FleetClient> | undefined;
  let openCalls = 0;
  let idle: NodeJS.Timeout | undefined;

  function close(): void {
    const closing = line;
    line = undefined;
    closing?.then((client) => client.close()).catch(() => undefined);
  }

  function open(): Promise<FleetClient> {
    const opening = connect();
    opening.then(
      (client) => {
        client.onAny(emit);
        client.onClose(() => {
          if (line !== opening) return;
          line = undefined;
          emit('app.switched', null);
        });
      },
      () => (line = undefined),
    );
    return opening;
  }

  return {
    isOpen: () => line !== undefined,
    async call(method, params) {
      clearTimeout(idle);
      openCalls++;
      try {
        return await (await (line ??= open())).call(method as Method, params as never);
      } finally {
        if (--openCalls === 0) idle = setTimeout(close, IDLE_MS).unref();
      }
    },
    close,
  };
}
