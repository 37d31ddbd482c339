import type { Rollout } from '../../api/rollouts.ts';
import { t } from '../locales/i18n.ts';

export function titleOf({ version }: Rollout): string {
  return version === null ? t('rollouts.goingBack') : t('rollouts.title', { version });
}

export function stateOf({ state, working }: Rollout): string {
  return t(`rollouts.state.${state === 'running' && !working ? 'waiting' : state}`);
}

export function timeLeft(seconds: number | null): string {
  if (!seconds) return '';
  return seconds < 120
    ? t('rollouts.secondsLeft', { seconds })
    : t('rollouts.minutesLeft', { minutes: Math.round(seconds / 60) });
}
