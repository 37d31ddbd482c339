import type uPlot from 'uplot';
import { formatDay, formatKilobytes, formatMinute, formatSecond } from '../shared/format.ts';
import type { Span } from '../../api/heap-comparison.ts';

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
/** Steps of the value axis, round in units of 1024. */
const BYTE_STEPS = [1024, 1024 ** 2].flatMap((unit) =>
  [1, 2, 4, 8, 16, 32, 64, 128, 256, 512].map((n) => n * unit),
);
/** The axis spans at least this, so that a few bytes of noise do not look like a leak. */
const LEAST_MARGIN_BYTES = 8 * 1024;

/** The size and axes of a graph of bytes over time. `element` resolves the design tokens, which a canvas cannot read. */
export function plotOptions(element: HTMLElement, span: () => Span): Omit<uPlot.Options, 'series'> {
  const style = getComputedStyle(element);
  const axis: uPlot.Axis = {
    font: `11px ${style.fontFamily}`,
    stroke: () => style.caretColor,
    grid: { stroke: () => style.borderTopColor, width: 1 },
    ticks: { show: false },
  };
  return {
    width: element.clientWidth,
    height: element.clientHeight,
    ms: 1,
    padding: [8, 20, 0, 0],
    legend: { show: false },
    scales: { x: { range: span }, y: { range: (_plot, low, high) => valueRange(low, high) } },
    axes: [
      {
        ...axis,
        size: 26,
        space: 90,
        values: (_plot, times, _axis, _space, step) => times.map(timeFormat(step)),
      },
      {
        ...axis,
        size: 72,
        space: 32,
        incrs: BYTE_STEPS,
        values: (_plot, sizes) => sizes.map(formatKilobytes),
      },
    ],
  };
}

export function line(colour: () => string, more: uPlot.Series): uPlot.Series {
  return {
    stroke: colour,
    width: 1,
    points: { show: true, size: 4, fill: colour, filter: lonePoints },
    ...more,
  };
}

function timeFormat(stepMs: number): (at: number) => string {
  if (stepMs < MINUTE) return formatSecond;
  return stepMs < DAY ? formatMinute : formatDay;
}

function valueRange(low: number | null, high: number | null): uPlot.Range.MinMax {
  if (low === null || high === null) return [null, null];
  const margin = Math.max((high - low) * 0.15, LEAST_MARGIN_BYTES);
  return [Math.max(0, low - margin), high + margin];
}

/** A sample with a gap on both sides has no line to show it. */
function lonePoints(plot: uPlot, series: number): number[] {
  const values = plot.data[series] as (number | null)[];
  const isGap = (index: number): boolean => (values[index] ?? null) === null;
  return [...values.keys()].filter((index) => !isGap(index) && isGap(index - 1) && isGap(index + 1));
}
