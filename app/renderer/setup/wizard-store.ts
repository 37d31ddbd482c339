import { defineStore } from 'pinia';
import { reactive, shallowRef } from 'vue';
import { describeFailure } from '../../api/doctor-text.ts';
import { FleetError, toErrorData } from '../../api/errors.ts';
import type { Board } from '../../api/records.ts';
import type { Diagnosis, Reach, WifiNetwork } from '../../api/setup-records.ts';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { t } from '../locales/i18n.ts';

export const STEPS = ['board', 'wifi', 'provider', 'model', 'extras', 'hello'] as const;
type Step = (typeof STEPS)[number];

const PROVIDER_KEYS = ['llm.provider', 'llm.baseUrl', 'llm.apiKey', 'proxy.host', 'proxy.port', 'proxy.type'];
export const EXTRA_KEYS = [
  'telegram.token',
  'feishu.appId',
  'feishu.appSecret',
  'search.braveKey',
  'search.tavilyKey',
  'timezone',
];
/** The doctor's steps that the provider's page can mend. */
const PROVIDER_CHECKS = ['dns', 'proxy', 'server', 'tls', 'key'];

/** One board's way through the wizard. Each step is on the board before the next begins. */
export const useWizard = defineStore('wizard', () => {
  const step = shallowRef<Step>('board');
  const board = shallowRef<Board | null>(null);
  const form = reactive({
    ports: [] as string[],
    sha256: '',
    overwrite: false,
    name: '',
    ssid: '',
    password: '',
  });
  const values = reactive<Record<string, string>>({
    'llm.provider': 'anthropic',
    'llm.baseUrl': 'https://api.anthropic.com',
    timezone: new Intl.DateTimeFormat().resolvedOptions().timeZone,
  });
  const occupied = shallowRef<string | null>(null);
  const networks = shallowRef<WifiNetwork[]>([]);
  const models = shallowRef<string[]>([]);
  const diagnosis = shallowRef<Diagnosis | null>(null);
  const reach = shallowRef<Reach | null>(null);
  const reply = shallowRef<string | null>(null);

  const target = (): { boardId: string } => ({ boardId: board.value?.id ?? '' });
  /** A field that was left empty leaves the board's value alone. */
  const save = (keys: string[]): Promise<unknown> =>
    call('settings.set', {
      ...target(),
      values: Object.fromEntries(keys.flatMap((key) => (values[key]?.trim() ? [[key, values[key]]] : []))),
    });
  const examine = (): Promise<Diagnosis> => call('doctor.run', { ...target(), spend: false });
  const scan = useAction(async () => (networks.value = await call('setup.networks', target())));

  async function prepare(): Promise<void> {
    const [port, ...others] = form.ports;
    if (!port || others.length > 0) throw new FleetError('usage', t('wizard.onePort'));
    const params = { port, sha256: form.sha256 || undefined, overwrite: form.overwrite };
    board.value = await call('setup.prepare', params).catch((error: unknown) => {
      if (toErrorData(error).code === 'not-blank') occupied.value = port;
      throw error;
    });
    form.name = board.value.name;
    void scan.run();
  }

  async function chooseProvider(): Promise<void> {
    await save(PROVIDER_KEYS);
    models.value = await call('setup.models', target()).catch(async () => {
      const { checks } = await examine();
      const failure = checks.find(
        (check) => check.outcome === 'failed' && PROVIDER_CHECKS.includes(check.step),
      );
      if (failure) throw new FleetError('invalid', describeFailure(failure));
      return [];
    });
  }

  async function finish(): Promise<void> {
    if (form.name !== board.value?.name)
      board.value = await call('fleet.rename', { ...target(), name: form.name });
    await save(EXTRA_KEYS);
    reach.value = await call('setup.reach', target());
    diagnosis.value = await examine();
  }

  async function greet(): Promise<void> {
    const turn = await call('chat.send', { ...target(), text: t('wizard.greeting') });
    if (turn.state !== 'done') throw new FleetError('turn-failed', turn.error ?? '');
    reply.value = turn.reply;
  }

  const WORK: Record<Step, () => Promise<unknown>> = {
    board: prepare,
    wifi: () => call('setup.join', { ...target(), ssid: form.ssid, password: form.password }),
    provider: chooseProvider,
    model: () => save(['llm.model']),
    extras: finish,
    hello: greet,
  };
  const move = (by: number): void => void (step.value = STEPS[STEPS.indexOf(step.value) + by] ?? step.value);
  const next = useAction(async () => {
    await WORK[step.value]();
    move(1);
  });

  function back(): void {
    next.error = null;
    move(-1);
  }

  return { step, board, form, values, occupied, networks, scan, models, diagnosis, reach, reply, next, back };
});
