import uPlot from 'uplot';
import type { HeapMark } from '../../api/records.ts';
import { formatDay, formatKilobytes, formatMinute, formatSecond } from '../shared/format.ts';
import { turnSpans } from './series.ts';

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
/** Steps of the value axis, round in units of 1024. */
const BYTE_STEPS = [1024, 1024 ** 2].flatMap((unit) =>
  [1, 2, 4, 8, 16, 32, 64, 128, 256, 512].map((n) => n * unit),
);
/** The axis spans at least this, so that a few bytes of noise do not look like a leak. */
const LEAST_MARGIN_BYTES = 8 * 1024;

interface PlotSource {
  /** Resolves the design tokens, which a canvas cannot read; its own colour is the line's. */
  element: HTMLElement;
  span: () => [from: number, to: number];
  marks: () => HeapMark[];
  onCursor: (index: number | null) => void;
}

export function plotOptions({ element, span, marks, onCursor }: PlotSource): uPlot.Options {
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
    cursor: { y: false, drag: { x: false, y: false }, sync: { key: 'heap' } },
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
    series: [
      {},
      {
        stroke: () => style.color,
        width: 1.5,
        points: { show: true, size: 4, fill: () => style.color, filter: lonePoints },
      },
    ],
    hooks: {
      drawAxes: [(plot) => drawMarks(plot, marks(), style)],
      setCursor: [(plot) => onCursor(plot.cursor.idx ?? null)],
    },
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
function lonePoints(plot: uPlot): number[] {
  const values = plot.data[1] as (number | null)[];
  const isGap = (index: number): boolean => (values[index] ?? null) === null;
  return [...values.keys()].filter((index) => !isGap(index) && isGap(index - 1) && isGap(index + 1));
}

function drawMarks(plot: uPlot, marks: HeapMark[], style: CSSStyleDeclaration): void {
  const { ctx, bbox } = plot;
  const x = (at: number): number => plot.valToPos(at, 'x', true);
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  ctx.clip();

  ctx.fillStyle = style.outlineColor;
  for (const [from, to] of turnSpans(marks)) {
    ctx.fillRect(x(from), bbox.top, Math.max(x(to) - x(from), 3 * uPlot.pxRatio), bbox.height);
  }

  ctx.strokeStyle = style.caretColor;
  ctx.lineWidth = uPlot.pxRatio;
  ctx.setLineDash([4 * uPlot.pxRatio, 3 * uPlot.pxRatio]);
  ctx.beginPath();
  for (const { at } of marks.filter(({ kind }) => kind === 'boot')) {
    ctx.moveTo(x(at), bbox.top);
    ctx.lineTo(x(at), bbox.top + bbox.height);
  }
  ctx.stroke();
  ctx.restore();
}
