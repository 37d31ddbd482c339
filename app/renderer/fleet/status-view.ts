import { CircleCheck, CircleDashed, CircleHelp, CircleMinus, LoaderCircle, TriangleAlert } from '@lucide/vue';
import type { Component } from 'vue';
import { localAdvice, t } from '../locales/i18n.ts';
import { canPair, type ShownBoard, updatePercent } from './board-state.ts';
import { usePairing } from './pairing-store.ts';

export interface StatusView {
  label: string;
  icon: Component;
  tone: 'good' | 'accent' | 'warning' | 'muted';
  busy?: true;
}

const LOOKS: Record<ShownBoard['status'], Omit<StatusView, 'label'>> = {
  online: { icon: CircleCheck, tone: 'good' },
  'not-responding': { icon: TriangleAlert, tone: 'warning' },
  offline: { icon: CircleMinus, tone: 'muted' },
  unpaired: { icon: CircleDashed, tone: 'accent' },
  unknown: { icon: CircleHelp, tone: 'muted' },
};

const working = (label: string): StatusView => ({ label, icon: LoaderCircle, tone: 'accent', busy: true });
const troubled = (label: string): StatusView => ({ label, icon: TriangleAlert, tone: 'warning' });

/** The running job, else what is wrong, else the plain status. */
export function statusView(board: ShownBoard): StatusView {
  const pairing = usePairing();
  if (board.update) {
    const percent = updatePercent(board);
    return working(
      percent === null ? t(`firmware.phase.${board.update.phase}`) : t('fleet.updating', { percent }),
    );
  }
  if (pairing.running.has(board.id)) return working(t('pairing.running'));
  const failure = canPair(board) ? pairing.failures.get(board.id) : undefined;
  if (failure?.code === 'pairing-closed') return troubled(t('pairing.pressBoot'));
  if (board.problem) return troubled(t(`fleet.problem.${board.problem.code}`));
  return { label: t(`fleet.status.${board.status}`), ...LOOKS[board.status] };
}

export function describeProblem({ problem }: ShownBoard): string | undefined {
  return problem ? localAdvice(problem.message) : undefined;
}
