/** One report, and one set of marks, for bodies that were checked each by itself. */
import { FAULT_KINDS, type FaultMarks } from '../../geometry/meshes/faults.ts';
import type { HealthOutcome, HealthReport } from './check.ts';
import { MAX_MARKS } from './marks.ts';

const SUMMED = [...FAULT_KINDS, 'triangles', 'parts', 'area', 'boundaryEdges', 'thinArea'] as const;
const WORST_FIRST = ['broken', 'flawed', 'sound'] as const;

function joined(arrays: readonly Float32Array[], perMark: number): Float32Array<ArrayBuffer> {
  const total = arrays.reduce((sum, { length }) => sum + length, 0);
  const all = new Float32Array(Math.min(total, perMark * MAX_MARKS));
  let at = 0;
  for (const array of arrays) {
    const fitting = array.subarray(0, all.length - at);
    all.set(fitting, at);
    at += fitting.length;
  }
  return all;
}

function joinMarks(marks: readonly FaultMarks[]): FaultMarks {
  const [segments, triangles] = [marks.map((each) => each.segments), marks.map((each) => each.triangles)];
  return { segments: joined(segments, 6), triangles: joined(triangles, 9) };
}

function joinReports(a: HealthReport, b: HealthReport): HealthReport {
  const thinnest = Math.min(a.thinnestWall ?? Infinity, b.thinnestWall ?? Infinity);
  return {
    ...a,
    ...Object.fromEntries(SUMMED.map((key) => [key, a[key] + b[key]])),
    verdict: WORST_FIRST.find((verdict) => verdict === a.verdict || verdict === b.verdict)!,
    volume: a.volume === undefined || b.volume === undefined ? undefined : a.volume + b.volume,
    thinnestWall: thinnest === Infinity ? undefined : thinnest,
  };
}

export function joinOutcomes(outcomes: readonly HealthOutcome[]): HealthOutcome {
  const marks = FAULT_KINDS.map((kind) => [kind, joinMarks(outcomes.map((each) => each.marks[kind]))]);
  return { report: outcomes.map(({ report }) => report).reduce(joinReports), marks: Object.fromEntries(marks) };
}
