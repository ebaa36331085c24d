import type { FaultKind } from '../../geometry/meshes/faults.ts';
import { VERDICT_NAMES, type HealthReport } from '../../ops/health/report.ts';
import { formatCount, formatNumber } from '../format.ts';

const percent = (share: number): string => (share < 0.001 ? 'Under 0.1%' : `${Number((100 * share).toPrecision(2))}%`);

/** What each fault means, where a report has some. */
export const ABOUT_FAULT: Readonly<Record<FaultKind, (report: HealthReport, millimetresPerUnit: number) => string>> = {
  holes: ({ boundaryEdges }) => `The surface is open along ${formatCount(boundaryEdges)} edges.`,
  nonManifoldEdges: () => 'More than two faces meet at an edge.',
  nonManifoldVertices: () => 'Surfaces touch at a single point.',
  flippedFaces: () => 'Their outside is turned inwards.',
  intersectingFaces: () => 'They cross or overlap other faces.',
  degenerateFaces: () => 'They are just a line or a point.',
  thinFaces: ({ thinArea, area, thinnestWall = 0 }, millimetresPerUnit) =>
    `${percent(thinArea / area)} of the area, down to ${formatNumber(Number((thinnestWall * millimetresPerUnit).toPrecision(2)))} mm.`,
};

const LIST = new Intl.ListFormat('en-GB');

export function verdictWords(report: HealthReport): { headline: string; detail: string } {
  const headline = VERDICT_NAMES[report.verdict];
  if (report.verdict === 'sound') {
    return { headline, detail: 'It is closed and faces outwards, and no check found a fault.' };
  }
  if (report.verdict === 'broken') {
    const detail = 'Slicers and booleans cannot tell its inside from its outside.';
    return { headline, detail };
  }
  const risks = [
    report.intersectingFaces + report.degenerateFaces > 0 && 'a boolean may trip over some of its faces',
    report.thinFaces > 0 && 'its thin walls may not print',
  ].filter((risk) => risk !== false);
  return { headline, detail: `It is closed and faces outwards, but ${LIST.format(risks)}.` };
}
