import { Activity, Download, MessagesSquare, Rocket, Settings2, Stethoscope, Tag, Trash2 } from '@lucide/vue';
import { defineAsyncComponent } from 'vue';

/** What can be done to a selection. Each dialog takes `boards` and emits `close`; its label is under `bulk`. */
export const BULK_ACTIONS = {
  message: {
    icon: MessagesSquare,
    dialog: defineAsyncComponent(() => import('../chat/BroadcastDialog.vue')),
  },
  tag: { icon: Tag, dialog: defineAsyncComponent(() => import('./TagDialog.vue')) },
  update: { icon: Rocket, dialog: defineAsyncComponent(() => import('../rollouts/StartDialog.vue')) },
  compare: { icon: Activity, dialog: defineAsyncComponent(() => import('../heap/CompareDialog.vue')) },
  configure: {
    icon: Settings2,
    dialog: defineAsyncComponent(() => import('../profiles/ConfigureDialog.vue')),
  },
  doctor: { icon: Stethoscope, dialog: defineAsyncComponent(() => import('../manage/DoctorDialog.vue')) },
  export: { icon: Download, dialog: defineAsyncComponent(() => import('../manage/ListExportDialog.vue')) },
  remove: { icon: Trash2, dialog: defineAsyncComponent(() => import('../manage/RemoveDialog.vue')) },
};
