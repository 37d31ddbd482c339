import { CircleCheck, CircleMinus, CirclePause, CircleX, Clock, Undo2 } from '@lucide/vue';
import type { Component } from 'vue';
import type { UpdateResult } from '../../api/records.ts';

export const RESULT_LOOKS: Record<UpdateResult, { icon: Component; tone: 'good' | 'muted' | 'danger' }> = {
  updated: { icon: CircleCheck, tone: 'good' },
  skipped: { icon: CircleMinus, tone: 'muted' },
  'rolled-back': { icon: Undo2, tone: 'danger' },
  failed: { icon: CircleX, tone: 'danger' },
  halted: { icon: CirclePause, tone: 'muted' },
  queued: { icon: Clock, tone: 'muted' },
};
