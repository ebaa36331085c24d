/**
 * Iterative closest points, point to plane (Chen and Medioni 1992). Many starting poses are refined side by side on a few
 * samples, and the better ones go on to more.
 */
import { upperMedian } from '../maths/arrays.ts';
import { clamp } from '../maths/clamp.ts';
import { eliminate } from '../maths/linear.ts';
import * as mat4 from '../maths/mat4.ts';
import type { Mat4 } from '../maths/mat4.ts';
import * as quat from '../maths/quat.ts';
import * as vec3 from '../maths/vec3.ts';
import type { WorkControl } from '../work/control.ts';

/**
 * Puts the samples through each pose in turn, and gives four numbers for each: the normal of the nearest place on the
 * fixed surface, and the sample's height along it. The normal is zero if that place is beyond `reach`, or if the sample
 * lies past the surface's rim.
 */
export type Matcher = (
  samples: Float32Array<ArrayBuffer>,
  poses: readonly Mat4[],
  reach: number,
) => Promise<Float32Array>;

export interface IcpStart {
  /** Points of the moving surface. Any number of the first ones are spread evenly over it. */
  readonly samples: Float32Array<ArrayBuffer>;
  /** The first is kept unless another fits clearly better, so that a symmetric part is not turned for nothing. */
  readonly poses: readonly Mat4[];
  /** About how far off a good starting pose may be. */
  readonly cell: number;
  /** A pose gains nothing by a scale above this. Otherwise a huge one would win by a few chance matches. */
  readonly mostScale?: number;
}

export interface IcpOptions extends WorkControl {
  readonly scale?: boolean;
}

export interface Fit {
  readonly pose: Mat4;
  /** The share of the moving surface that lies on the fixed one. */
  readonly overlap: number;
  /** The root mean square of that share's distances. */
  readonly rms: number;
}

/** `cutoffs` are in cells: the distance up to which a match counts at least, at the first and at the last step. */
const STAGES = [
  { samples: 192, steps: 4, cutoffs: [2, 1], survivors: 12 },
  { samples: 512, steps: 8, cutoffs: [1.5, 0.4], survivors: 4 },
  { samples: 1536, steps: 6, cutoffs: [0.5, 0.05], survivors: 1 },
  { samples: Infinity, steps: 20, cutoffs: [0, 0], survivors: 1 },
];
/** A lone start was given by the user, and may be much farther off than one that was searched for. */
const APPROACH = { samples: 1024, steps: 16, cutoffs: [8, 1.5], survivors: 1 };
/** Tukey's usual cutoff, in medians of the distances. */
const CUTOFF_MEDIANS = 7;
/** These three are in cells. */
const CLOSEST = 0.01;
const LEAST_CUTOFF = 1e-3;
const SETTLED = 2e-4;
/** Keeps a pose from drifting along a plane or around an axis, where the distances say nothing. */
const DAMPING = 1e-5;
const MAX_SCALE_STEP = 0.03;
const CLEARLY_BETTER = 1.02;
/** A pose with less than this share of the best score is given up. */
const HOPELESS = 0.5;

interface Candidate {
  readonly pose: Mat4;
  readonly isFirst: boolean;
  /** Of the samples that had a match before the last step. */
  readonly distances: Float32Array;
  /** How far that step moved the samples. */
  readonly moved: number;
}

function distancesOf(matches: Float32Array): Float32Array {
  const distances = new Float32Array(matches.length / 4);
  let count = 0;
  for (let at = 0; at < matches.length; at += 4)
    if (matches[at] || matches[at + 1] || matches[at + 2]) distances[count++] = Math.abs(matches[at + 3]);
  return distances.subarray(0, count);
}

const ownCutoff = (distances: Float32Array): number => CUTOFF_MEDIANS * upperMedian(distances) || 0;

/** One Gauss-Newton step with Tukey's weights. It turns and scales about the place of the moving surface's origin. */
function step(
  pose: Mat4,
  samples: Float32Array,
  matches: Float32Array,
  cutoff: number,
  unknowns: 6 | 7,
): Pick<Candidate, 'pose' | 'moved'> {
  const width = unknowns + 1;
  const [system, row] = [new Float64Array(unknowns * width), new Float64Array(8)];
  let [weights, squaredArms] = [0, 0];
  for (let i = 0; 3 * i < samples.length; i++) {
    const [nx, ny, nz, height] = [matches[4 * i], matches[4 * i + 1], matches[4 * i + 2], matches[4 * i + 3]];
    if (!(Math.abs(height) < cutoff) || !(nx || ny || nz)) continue;
    const [sx, sy, sz] = [samples[3 * i], samples[3 * i + 1], samples[3 * i + 2]];
    const x = pose[0] * sx + pose[4] * sy + pose[8] * sz;
    const y = pose[1] * sx + pose[5] * sy + pose[9] * sz;
    const z = pose[2] * sx + pose[6] * sy + pose[10] * sz;
    [row[0], row[1], row[2]] = [nx, ny, nz];
    [row[3], row[4], row[5]] = [y * nz - z * ny, z * nx - x * nz, x * ny - y * nx];
    row[6] = x * nx + y * ny + z * nz;
    row[unknowns] = -height;
    const weight = (1 - (height / cutoff) ** 2) ** 2;
    for (let a = 0; a < unknowns; a++)
      for (let b = 0; b < width; b++) system[a * width + b] += weight * row[a] * row[b];
    weights += weight;
    squaredArms += weight * (x * x + y * y + z * z);
  }
  for (let a = 0; a < unknowns; a++) system[a * width + a] += DAMPING * (a < 3 ? weights : squaredArms);
  if (!eliminate(system, unknowns)) return { pose, moved: 0 };

  const solution = Array.from({ length: 7 }, (_, a) => (a < unknowns ? system[a * width + unknowns] : 0));
  const [shift, turn] = [vec3.at(solution, 0), vec3.at(solution, 1)];
  const growth = clamp(solution[6], -MAX_SCALE_STEP, MAX_SCALE_STEP);
  const rotation = vec3.length(turn) > 0 ? quat.fromAxisAngle(vec3.normalize(turn), vec3.length(turn)) : quat.IDENTITY;
  const pivot = mat4.column(pose, 3);
  const change = mat4.compose(vec3.add(pivot, shift), rotation, vec3.scale([1, 1, 1], 1 + growth));
  return {
    pose: mat4.multiply(mat4.multiply(change, mat4.translation(vec3.scale(pivot, -1))), pose),
    moved: vec3.length(shift) + (vec3.length(turn) + Math.abs(growth)) * Math.sqrt(squaredArms / weights),
  };
}

/** What one match at a distance adds to a pose's score. */
type Worth = (distance: number) => number;

/**
 * For poses that have not settled yet: how much nearer a match is than chance would have it. Each halving counts the same,
 * so a close fit of a part beats a loose fit of the whole, which is what a nearly symmetric shape offers.
 */
const promiseAt =
  (cell: number): Worth =>
  (distance) =>
    Math.log((2 * cell) / Math.max(distance, CLOSEST * cell)) - 1;

/** For settled poses: a match counts if it is as close as those of the tightest rival, and counts against a pose if it just misses. */
function agreementAmong(candidates: readonly Candidate[], cell: number, least: number): Worth {
  const most = Math.max(...candidates.map(({ distances }) => distances.length));
  const rivals = candidates.filter(({ distances }) => distances.length >= most / 4);
  const cutoff = Math.max(least, Math.min(cell, ...rivals.map(({ distances }) => ownCutoff(distances))));
  return (distance) => Math.max(-0.25, 1 - (distance / cutoff) ** 2);
}

/** It goes by area, and not by samples, which keeps a pose from winning by shrinking. */
const scoreOf = ({ pose, distances, isFirst }: Candidate, worth: Worth, mostScale: number): number =>
  distances.reduce((sum, distance) => sum + worth(distance), 0) *
  Math.min(mat4.meanScale(pose), mostScale) ** 2 *
  (isFirst ? CLEARLY_BETTER : 1);

/** The best ones first, without the hopeless ones and those that have run into a better one. */
function ranked(
  candidates: readonly Candidate[],
  { samples, cell, mostScale = Infinity }: IcpStart,
  worth: Worth,
): Candidate[] {
  const probes = [0, 1, 2, 3, 4, 5].filter((i) => 3 * i < samples.length).map((i) => vec3.at(samples, i));
  const isSame = (a: Mat4, b: Mat4): boolean =>
    probes.every((probe) => vec3.distance(mat4.transformPoint(a, probe), mat4.transformPoint(b, probe)) < cell / 2);
  return candidates
    .map((candidate) => ({ candidate, score: scoreOf(candidate, worth, mostScale) }))
    .sort((a, b) => b.score - a.score)
    .filter(({ score }, i, [best]) => i === 0 || score > HOPELESS * best.score)
    .map(({ candidate }) => candidate)
    .filter(({ pose }, i, all) => !all.slice(0, i).some((better) => isSame(better.pose, pose)));
}

export async function refinePoses(
  match: Matcher,
  start: IcpStart,
  { scale, signal, onProgress }: IcpOptions = {},
): Promise<Fit> {
  const { samples: all, poses, cell } = start;
  const stages = poses.length === 1 ? STAGES.with(0, APPROACH) : STAGES;
  let candidates = poses.map((pose, i): Candidate => ({
    pose,
    isFirst: i === 0,
    distances: new Float32Array(0),
    moved: 0,
  }));
  for (const [index, { samples: count, steps, cutoffs, survivors }] of stages.entries()) {
    const samples = all.subarray(0, Math.min(all.length, 3 * count));
    const matchFloats = (4 * samples.length) / 3;
    const [first, last] = cutoffs.map((cutoff) => cell * Math.max(cutoff, LEAST_CUTOFF));
    for (let done = 0; done < steps; done++) {
      signal?.throwIfAborted();
      onProgress?.((index + done / steps) / stages.length);
      // The cutoff narrows by a schedule, since the distances alone would close it on a plane that already fits.
      const least = first * (last / first) ** (done / (steps - 1));
      const reach = Math.max(least, 2 * cell);
      const matches = await match(
        samples,
        candidates.map(({ pose }) => pose),
        reach,
      );
      candidates = candidates.map(({ pose, isFirst }, i) => {
        const own = matches.subarray(i * matchFloats, (i + 1) * matchFloats);
        const distances = distancesOf(own);
        const cutoff = clamp(ownCutoff(distances), least, reach);
        return { isFirst, distances, ...step(pose, samples, own, cutoff, scale ? 7 : 6) };
      });
      if (candidates.every(({ moved }) => moved < SETTLED * cell)) break;
    }
    const worth = survivors > 1 ? promiseAt(cell) : agreementAmong(candidates, cell, last);
    candidates = ranked(candidates, start, worth).slice(0, survivors);
  }

  const [{ pose, distances }] = candidates;
  const cutoff = clamp(ownCutoff(distances), LEAST_CUTOFF * cell, cell);
  const close = distances.filter((distance) => distance < cutoff);
  const rms = Math.sqrt(close.reduce((sum, distance) => sum + distance ** 2, 0) / close.length);
  return { pose, overlap: (3 * close.length) / all.length, rms: rms || 0 };
}
