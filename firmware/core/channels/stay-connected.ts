import type { SettingKey } from '../../protocol/settings.ts';
import type { Board } from '../board/board.ts';
import { Cancellation } from '../board/cancellation.ts';
import { messageOf } from '../board/text.ts';
import { backOffMs, isFinal, SERVICE_TITLES, type ServiceName } from './service.ts';

/** Receives messages until it fails or is cancelled. It calls `onWorking` whenever the service has answered. */
export type Connection = (cancellation: Cancellation, onWorking: () => void) => Promise<never>;

/** Keeps a connection going while its credentials are set and there is a network. A change starts it anew. */
export function stayConnected(
  board: Board,
  name: ServiceName,
  credentials: SettingKey[],
  connect: Connection,
): void {
  let current: Cancellation | undefined;
  const tell = (error: unknown): void => board.events.emit({ type: 'service-state', name, error });

  async function run(cancellation: Cancellation): Promise<void> {
    let failures = 0;
    let reported: string | null = null;
    const onWorking = (): void => {
      if (reported !== '') board.log.info(name, 'Connected');
      tell(null);
      failures = 0;
      reported = '';
    };
    let ownerTold = false;
    for (;;) {
      const error = await connect(cancellation, onWorking).catch((cause: unknown) => cause);
      cancellation.throwIfCancelled();
      tell(error);
      const problem = messageOf(error);
      if (problem !== reported) board.log.warn(name, problem);
      reported = problem;
      if (isFinal(error) && !ownerTold) {
        board.inbox.notice(`${SERVICE_TITLES[name]} messages cannot reach this board. ${problem}`);
        ownerTold = true;
      }
      await board.timers.sleep(backOffMs(++failures, error), cancellation);
    }
  }

  function restart(): void {
    current?.cancel();
    tell(null);
    if (!credentials.every((key) => board.settings.get(key)) || !board.host.network.status().connected)
      return;
    const cancellation = (current = new Cancellation());
    run(cancellation).catch((error: unknown) => {
      if (!cancellation.cancelled) board.log.fault(name, error);
    });
  }

  board.settings.watch([...credentials, `${name}.baseUrl`, 'proxy.'], restart);
  board.events.on('network-up', restart);
  board.events.on('network-down', () => current?.cancel());
  restart();
}
