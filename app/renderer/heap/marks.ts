import uPlot from 'uplot';
import type { HeapMark } from '../../api/telemetry-records.ts';
import { isBoot, turnSpans } from './series.ts';

/** Turns are bands. A boot is a dashed line, one after a crash a solid one with a cross, and an update has its version. */
export function drawMarks(plot: uPlot, marks: HeapMark[], style: CSSStyleDeclaration): void {
  const { ctx, bbox } = plot;
  const unit = uPlot.pxRatio;
  const x = (at: number): number => plot.valToPos(at, 'x', true);
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  ctx.clip();

  ctx.fillStyle = style.borderLeftColor;
  for (const [from, to] of turnSpans(marks)) {
    ctx.fillRect(x(from), bbox.top, Math.max(x(to) - x(from), 3 * unit), bbox.height);
  }

  Object.assign(ctx, {
    lineWidth: unit,
    font: `${11 * unit}px ${style.fontFamily}`,
    textAlign: 'left',
    textBaseline: 'top',
  });
  let labelledTo = -Infinity;
  for (const { at, kind, version } of marks.filter(isBoot)) {
    ctx.strokeStyle = ctx.fillStyle = kind === 'crash' ? style.borderBottomColor : style.caretColor;
    ctx.setLineDash(kind === 'boot' ? [4 * unit, 3 * unit] : []);
    ctx.beginPath();
    ctx.moveTo(x(at), bbox.top);
    ctx.lineTo(x(at), bbox.top + bbox.height);
    ctx.stroke();
    const label = kind === 'crash' ? '×' : kind === 'update' && version;
    if (!label || x(at) < labelledTo) continue;
    ctx.fillText(label, x(at) + 3 * unit, bbox.top);
    labelledTo = x(at) + ctx.measureText(label).width + 6 * unit;
  }
  ctx.restore();
}
