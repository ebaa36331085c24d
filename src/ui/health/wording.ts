import type { FaultKind } from '../../geometry/meshes/faults.ts';
import type { HealthReport } from '../../ops/health/check.ts';
import { formatCount, formatNumber } from '../format.ts';

const percent = (share: number): string => (share < 0.001 ? 'Under 0.1%' : `${Number((100 * share).toPrecision(2))}%`);

/** Each fault's name, and what it means where a report has some. */
export const FAULT_WORDS: Readonly<Record<FaultKind, { name: string; about: (report: HealthReport) => string }>> = {
  holes: {
    name: 'Holes',
    about: ({ boundaryEdges }) => `The surface is open along ${formatCount(boundaryEdges)} edges.`,
  },
  nonManifoldEdges: { name: 'Non-manifold edges', about: () => 'More than two faces meet at an edge.' },
  nonManifoldVertices: { name: 'Non-manifold vertices', about: () => 'Surfaces touch at a single point.' },
  flippedFaces: { name: 'Flipped faces', about: () => 'Their outside is turned inwards.' },
  intersectingFaces: { name: 'Intersecting faces', about: () => 'They cross or overlap other faces.' },
  degenerateFaces: { name: 'Degenerate faces', about: () => 'They are just a line or a point.' },
  thinFaces: {
    name: 'Faces on thin walls',
    about: ({ thinArea, area, thinnestWall = 0 }) =>
      `${percent(thinArea / area)} of the area, down to ${formatNumber(Number(thinnestWall.toPrecision(2)))}.`,
  },
};

const LIST = new Intl.ListFormat('en-GB');

export function verdictWords(report: HealthReport): { headline: string; detail: string } {
  if (report.verdict === 'sound') {
    return { headline: 'A sound solid', detail: 'It is closed and faces outwards, and no check found a fault.' };
  }
  if (report.verdict === 'broken') {
    const detail = 'Slicers and booleans cannot tell its inside from its outside. Remesh can repair it.';
    return { headline: 'Not a solid', detail };
  }
  const risks = [
    report.intersectingFaces + report.degenerateFaces > 0 && 'a boolean may trip over some of its faces',
    report.thinFaces > 0 && 'its thin walls may not print',
  ].filter((risk) => risk !== false);
  return { headline: 'A solid, with flaws', detail: `It is closed and faces outwards, but ${LIST.format(risks)}.` };
}
