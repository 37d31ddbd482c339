import { defineStore } from 'pinia';
import { computed, shallowRef } from 'vue';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useQuery } from '../connection/use-query.ts';

export const useApp = defineStore('app', () => {
  const { data: info, reload: reloadInfo } = useQuery(() => call('app.info', {}));
  const isDemo = computed(() => info.value?.demo === true);
  const switchDemo = useAction((method: 'demo.enter' | 'demo.leave') => call(method, {}));
  const dialog = shallowRef<'address' | 'import' | 'discovery' | 'usb' | null>(null);
  return { info, reloadInfo, isDemo, switchDemo, dialog };
});
