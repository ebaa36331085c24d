import { totalMs, type PassTime } from '../../engine/gpu/pass-timer.ts';

/** Of the picture's sides. Few steps, since each change of size makes new targets. */
const SCALES = [1, 0.7, 0.5, 0.35];

/** Sixty frames a second, with time left for the overlays. */
const BUDGET_MS = 14;

/** A finer step must fit this share of the budget, so that a view near the limit does not flicker between two. */
const MARGIN = 0.75;

/** These take as long at any resolution. */
export const PER_SPLAT_PASSES = new Set(['project', 'depth sort', 'gather']);

/** Where those alone use up the budget, the others are allowed this share of their time: less would only blur. */
const WORTHWHILE_SHARE = 0.5;

/** The scale at which to draw a moving view, after a frame at `drawnScale` took these times. */
export function scaleAfter(drawnScale: number, passTimes: readonly PassTime[], previousScale: number): number {
  const fixedMs = totalMs(passTimes.filter(({ name }) => PER_SPLAT_PASSES.has(name)));
  const fullMs = (totalMs(passTimes) - fixedMs) / drawnScale ** 2;
  const allowedMs = Math.max(BUDGET_MS - fixedMs, WORTHWHILE_SHARE * fixedMs);
  const fits = (scale: number): boolean => fullMs * scale ** 2 <= allowedMs * (scale > previousScale ? MARGIN : 1);
  return SCALES.find(fits) ?? SCALES[SCALES.length - 1];
}
