/** A deviation as one page of HTML that needs no other file, and prints on one sheet. */
import { formatCount } from '../../formats/limits.ts';
import { histogramBars } from '../../geometry/compare/deviation-colors.ts';
import {
  deviationFacts,
  formatDeviation,
  formatPercent,
  formatSigned,
} from '../../geometry/compare/deviation-facts.ts';
import type { DeviationFigures } from '../../geometry/compare/deviation.ts';

export interface Report {
  readonly name: string;
  readonly referenceName: string;
  readonly figures: DeviationFigures;
  readonly maxDistance?: number;
  readonly unit?: string;
  readonly isMesh: boolean;
  readonly referenceIsMesh: boolean;
  /** Data URLs of the colour map, from the front and from behind. */
  readonly pictures: readonly string[];
  readonly date: Date;
}

const STYLE = `@page { margin: 16mm }
body { max-width: 178mm; margin: 12mm auto; font: 10.5pt/1.45 system-ui, sans-serif; color: #1b1d23; background: #fff; print-color-adjust: exact }
@media print { body { margin-block: 0 } }
h1 { margin: 0; font-size: 18pt }
p { margin: 2mm 0; color: #565a66; overflow-wrap: anywhere }
strong, .verdict { color: #1b1d23 }
.verdict { margin: 5mm 0; font-size: 13pt }
.pictures { display: grid; grid-template-columns: 1fr 1fr; gap: 3mm }
img { width: 100%; border: 1px solid #d2d4db; border-radius: 2mm; box-sizing: border-box }
svg { display: block; margin: 6mm 0; font-size: 12px }
table { width: 100%; margin-bottom: 5mm; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 1.2mm 0; border-bottom: 1px solid #e5e6ea; text-align: left; font-weight: 400 }
td { text-align: right }`;

const escaped = (text: string): string => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

function histogram(figures: DeviationFigures, unit?: string): string {
  const { scale, tolerance } = figures;
  const xOf = (distance: number): number => 340 + (300 * distance) / scale;
  const bars = histogramBars(figures).map(({ from, to, height, color }) => {
    const bar = (y: number, tall: number): string =>
      `<rect x="${xOf(from)}" y="${y}" width="${xOf(to) - xOf(from) - 1}" height="${tall}" fill="${color}"/>`;
    return bar(140 - 120 * height, 120 * height) + bar(144, 8);
  });
  const label = (distance: number, y: number, text: string): string =>
    `<text x="${xOf(distance)}" y="${y}" text-anchor="middle">${text}</text>`;
  return [
    '<svg viewBox="0 0 680 172" role="img" aria-label="Histogram of the deviation">',
    `<rect x="${xOf(-tolerance)}" y="16" width="${xOf(tolerance) - xOf(-tolerance)}" height="124" fill="#eaf6ee"/>`,
    ...bars,
    label(0, 11, `±${formatDeviation(tolerance, unit)}`),
    ...[-1, -0.5, 0, 0.5, 1].map((share) => label(share * scale, 168, formatSigned(share * scale, unit))),
    '</svg>',
  ].join('');
}

export function writeReport(report: Report): string {
  const { figures, unit, maxDistance } = report;
  const [name, referenceName] = [escaped(report.name), escaped(report.referenceName)];
  const rows = deviationFacts(figures, unit).map(
    ([fact, value]) => `<tr><th>${fact}</th><td>${escaped(value)}</td></tr>`,
  );
  const leftOut = figures.leftOut > 0 ? `, after ${escaped(formatPercent(figures.leftOut))} was left out` : '';
  const method = [
    `Measured at ${formatCount(figures.count)} ${report.isMesh ? 'vertices, each counted by the area around it' : 'points'},`,
    `to the nearest ${report.referenceIsMesh ? 'place on the surface' : 'point'} of the reference.`,
    'A deviation is positive outside the reference.',
    maxDistance === undefined
      ? ''
      : `Places farther than ${formatDeviation(maxDistance, unit)} from it are grey, and left out.`,
    unit ? '' : 'Lengths are in the units of the files.',
  ];
  return `<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Deviation of ${name}</title><style>${STYLE}</style>
<h1>Deviation report</h1>
<p><strong>${name}</strong> against <strong>${referenceName}</strong> · ${report.date.toLocaleDateString('en-GB', { dateStyle: 'long' })}</p>
<p class="verdict"><strong>${escaped(formatPercent(figures.within))}</strong> lies within ±${formatDeviation(figures.tolerance, unit)}${leftOut}.</p>
<div class="pictures">${report.pictures.map((url, i) => `<img alt="The colour map, from ${i ? 'behind' : 'the front'}" src="${url}">`).join('')}</div>
${histogram(figures, unit)}
<table>${rows.join('')}</table>
<p>${method.filter(Boolean).join(' ')} Made with Tessera.</p>
</html>
`;
}
