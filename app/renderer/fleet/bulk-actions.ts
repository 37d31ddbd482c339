import { Activity, MessagesSquare, Rocket, Tag } from '@lucide/vue';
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
};
