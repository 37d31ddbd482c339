import { useResizeObserver } from '@vueuse/core';
import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { onBeforeUnmount, onMounted, type Ref, shallowRef, watch } from 'vue';
import { locale } from '../locales/i18n.ts';
import { isDark } from '../shell/preferences.ts';

/** Keeps a graph in `host` the size of it, and up to date with `data`, the theme and the language. */
export function usePlot(
  host: Readonly<Ref<HTMLElement | null>>,
  options: (element: HTMLElement) => uPlot.Options,
  data: () => uPlot.AlignedData,
  alsoOn: () => unknown,
): Readonly<Ref<uPlot | undefined>> {
  const plot = shallowRef<uPlot>();
  onMounted(() => {
    if (host.value) plot.value = new uPlot(options(host.value), data(), host.value);
  });
  onBeforeUnmount(() => plot.value?.destroy());
  watch([data, alsoOn, isDark, locale], () => plot.value?.setData(data()));
  useResizeObserver(host, ([entry]) => {
    if (entry) plot.value?.setSize({ width: entry.contentRect.width, height: entry.contentRect.height });
  });
  return plot;
}
