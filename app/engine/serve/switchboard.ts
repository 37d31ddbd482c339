import type { TextChannel } from '../../api/channel.ts';
import type { FleetClient } from '../../api/client.ts';
import type { Method } from '../../api/methods.ts';
import { answerCalls } from '../calls/answer-calls.ts';
import { inBackground } from '../background.ts';
import type { Demo, StartDemoFleet } from '../demo.ts';
import type { ConnectOptions } from '../process/connect.ts';
import { rescueLine } from './rescue-line.ts';

export interface SwitchboardOptions {
  connect: (options?: Pick<ConnectOptions, 'evenIfRefusing'>) => Promise<FleetClient>;
  startDemoFleet: StartDemoFleet;
}

/**
 * Stands between one page and the engine: it puts the page through to the user's engine or to a demo's, and
 * to a new engine if that one dies. Resolves when the page has gone and its demo has been cleared away.
 */
export async function runSwitchboard(
  page: TextChannel,
  { connect, startDemoFleet }: SwitchboardOptions,
): Promise<void> {
  let own: Promise<FleetClient> | undefined;
  let demo: Promise<Demo> | undefined;
  let inDemo = false;

  const ownEngine = (): Promise<FleetClient> =>
    (own ??= connect().then(
      (client) => {
        client.onAny((event, payload) => inDemo || emit(event, payload));
        client.onClose(() => {
          own = undefined;
          if (!inDemo) emit('app.switched', null);
        });
        return client;
      },
      (error: unknown) => {
        own = undefined;
        throw error;
      },
    ));

  const enterDemo = async (): Promise<null> => {
    const entering = (demo ??= import('../demo.ts').then(({ openDemo }) => openDemo(startDemoFleet)));
    const { client } = await entering.catch((error: unknown) => {
      demo = undefined;
      throw error;
    });
    if (demo !== entering) return null; // It was left while it started.
    if (!inDemo) client.onAny((event, payload) => inDemo && emit(event, payload));
    inDemo = true;
    emit('app.switched', null);
    return null;
  };

  const leaveDemo = async (): Promise<null> => {
    const leaving = demo;
    demo = undefined;
    inDemo = false;
    emit('app.switched', null);
    await (await leaving)?.close();
    return null;
  };

  const emit = answerCalls(page, async (method, params) => {
    if (method === 'demo.enter' || method === 'demo.leave') {
      // The schemas are loaded only now, as they would slow each window's start.
      (await import('../calls/dispatch.ts')).checkParams(method, params);
      return method === 'demo.enter' ? enterDemo() : leaveDemo();
    }
    if (inDemo && demo) return (await demo).client.call(method as Method, params as never);
    if (method.startsWith('data.') && (rescue.isOpen() || !(await ownEngine().catch(() => false))))
      return rescue.call(method, params);
    return (await ownEngine()).call(method as Method, params as never);
  });
  const rescue = rescueLine(() => connect({ evenIfRefusing: true }), emit);

  await new Promise<void>((resolve) => page.onClose(resolve));
  rescue.close();
  if (own)
    inBackground(
      'Leaving the engine',
      own.then((client) => client.close()),
    );
  await leaveDemo().catch(() => undefined);
}
