import { Activity, Download, MessagesSquare, Rocket, Settings2, Stethoscope, Tag, Trash2 } from '@lucide/vue';
import { lazy } from '../shared/lazy.ts';

/** What can be done to a selection. Each dialog takes `boards` and emits `close`; its label is under `bulk`. */
export const BULK_ACTIONS = {
  message: {
    icon: MessagesSquare,
    dialog: lazy(() => import('../chat/BroadcastDialog.vue')),
  },
  tag: { icon: Tag, dialog: lazy(() => import('./TagDialog.vue')) },
  update: { icon: Rocket, dialog: lazy(() => import('../rollouts/StartDialog.vue')) },
  compare: { icon: Activity, dialog: lazy(() => import('../heap/CompareDialog.vue')) },
  configure: {
    icon: Settings2,
    dialog: lazy(() => import('../profiles/ConfigureDialog.vue')),
  },
  doctor: { icon: Stethoscope, dialog: lazy(() => import('../manage/DoctorDialog.vue')) },
  export: { icon: Download, dialog: lazy(() => import('../manage/ListExportDialog.vue')) },
  remove: { icon: Trash2, dialog: lazy(() => import('../manage/RemoveDialog.vue')) },
};
