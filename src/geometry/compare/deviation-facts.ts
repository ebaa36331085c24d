/** A deviation in words, as the panel, the report and the command line all give it. */
import type { DeviationFigures } from './deviation.ts';

/** Scanners write metres, and an inspector reads small lengths in millimetres. */
export function formatDeviation(length: number, unit?: string): string {
  if (unit === 'm' && Math.abs(length) < 0.1) return formatDeviation(1000 * length, 'mm');
  return [Number(length.toPrecision(3)), unit].filter((part) => part !== undefined).join(' ');
}

export const formatSigned = (length: number, unit?: string): string =>
  `${length > 0 ? '+' : ''}${formatDeviation(length, unit)}`;

/** Only all of it is 100%, and only none of it is 0%. */
export function formatPercent(share: number): string {
  const tenths = Math.min(share < 1 ? 999 : 1000, Math.round(1000 * share));
  return share > 0 && tenths === 0 ? '<0.1%' : `${tenths / 10}%`;
}

export function deviationFacts(figures: DeviationFigures, unit?: string): [name: string, value: string][] {
  const facts: [string, string][] = [
    ['Within', `${formatPercent(figures.within)} (±${formatDeviation(figures.tolerance, unit)})`],
    ['Too far out', formatPercent(figures.above)],
    ['Too far in', formatPercent(figures.below)],
    ['Mean distance', formatDeviation(figures.mean, unit)],
    ['RMS', formatDeviation(figures.rms, unit)],
    ['Range', `${formatSigned(figures.lowest, unit)} to ${formatSigned(figures.highest, unit)}`],
  ];
  return figures.leftOut > 0 ? [...facts, ['Left out', formatPercent(figures.leftOut)]] : facts;
}
