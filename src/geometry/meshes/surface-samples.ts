import * as bounds from '../maths/bounds.ts';
import { localOrigin } from '../maths/local-origin.ts';
import type { Model } from '../models/model.ts';
import { AREA, COLOR, NORMAL, OPACITY, pointRuns, SAMPLE_VALUES, splatRuns, type Run } from '../models/sample-runs.ts';
import { seededRandom } from '../maths/random.ts';
import * as vec3 from '../maths/vec3.ts';
import type { Vec3 } from '../maths/vec3.ts';

export const SAMPLE_WORDS = 8;

/** Splats or points, as evidence of a surface. */
export interface SurfaceSamples {
  /**
   * Eight words each: the position less `origin`; the area covered, infinite for a point; the normal, as long as it is
   * sure, and zero if there is none; and as bytes, the sRGB colour and the opacity.
   */
  readonly words: Float32Array<ArrayBuffer>;
  readonly origin: Vec3;
  /** Around the samples. Those far from the rest have been left out. */
  readonly box: bounds.Bounds;
  /** Whether normals point outwards. A splat's has no side. */
  readonly oriented: boolean;
  readonly colored: boolean;
}

/** Several for each voxel that a surface crosses at the largest resolution. Of more, a random pick is used. */
const MAX_SAMPLES = 2_500_000;
const LEAST_OPACITY = 0.05;
/** The box holds what is within `CORE_MARGIN` of its size from all but `STRAY_SHARE` of the samples on each side. */
const STRAY_SHARE = 0.01;
const CORE_MARGIN = 0.25;

/** The bulk of some thousands of samples, by opacity, so that a haze of faint splats does not count. */
function bulkOf(runs: readonly Run[], total: number): Vec3[] {
  const random = seededRandom(1);
  const step = Math.max(1, total / 20_000);
  const sample = new Float64Array(SAMPLE_VALUES);
  const bulk: Vec3[] = [];
  for (const run of runs) {
    for (let i = 0; i < Math.ceil(run.count / step); i++) {
      run.read(Math.floor(i * step), sample);
      if (sample[OPACITY] >= 255 * Math.max(LEAST_OPACITY, random())) bulk.push(vec3.at(sample, 0));
    }
  }
  return bulk;
}

function coreOf(points: readonly Vec3[]): bounds.Bounds {
  const axes = [0, 1, 2].map((axis) => Float64Array.from(points, (point) => point[axis]).sort());
  const corner = (share: number): Vec3 =>
    vec3.at(
      axes.map((axis) => axis[Math.round(share * (points.length - 1))]),
      0,
    );
  const core = { min: corner(STRAY_SHARE), max: corner(1 - STRAY_SHARE) };
  const margin = vec3.scale([1, 1, 1], CORE_MARGIN * bounds.longestSide(core));
  return { min: vec3.subtract(core.min, margin), max: vec3.add(core.max, margin) };
}

/** A model's splats, or else its points. `pause` is awaited every few milliseconds, with the share done. */
export async function surfaceSamples(model: Model, pause?: (share: number) => Promise<void>): Promise<SurfaceSamples> {
  const splats = splatRuns(model);
  const runs = splats.length > 0 ? splats : pointRuns(model);
  const total = runs.reduce((sum, { count }) => sum + count, 0);
  if (total === 0) throw new Error('it has no triangles, splats or points to remesh');
  const bulk = bulkOf(runs, total);
  if (bulk.length === 0) throw new Error('its splats are too faint to make a surface');
  const [origin, core] = [localOrigin(bulk.flat()), coreOf(bulk)];

  const kept = Math.min(1, MAX_SAMPLES / total);
  const words = new Float32Array(SAMPLE_WORDS * Math.min(total, MAX_SAMPLES));
  const bytes = new Uint8ClampedArray(words.buffer);
  const random = seededRandom(2);
  const sample = new Float64Array(SAMPLE_VALUES);
  const [min, max] = [Float64Array.from(bounds.EMPTY.min), Float64Array.from(bounds.EMPTY.max)];
  let [end, visited] = [0, 0];
  for (const run of runs) {
    for (let i = 0; i < run.count && end < words.length; i++) {
      if (++visited % 100_000 === 0) await pause?.(visited / total);
      if (random() >= kept) continue;
      run.read(i, sample);
      let counts = sample[OPACITY] >= 255 * LEAST_OPACITY;
      for (let axis = 0; axis < 3; axis++) counts &&= sample[axis] >= core.min[axis] && sample[axis] <= core.max[axis];
      if (!counts) continue;
      for (let axis = 0; axis < 3; axis++) {
        const local = sample[axis] - origin[axis];
        min[axis] = Math.min(min[axis], local);
        max[axis] = Math.max(max[axis], local);
        words[end + axis] = local;
        words[end + NORMAL + axis] = sample[NORMAL + axis] || 0;
      }
      words[end + AREA] = sample[AREA] / kept;
      for (let channel = 0; channel < 4; channel++) bytes[4 * (end + COLOR) + channel] = sample[COLOR + channel];
      end += SAMPLE_WORDS;
    }
  }
  const box = { min: vec3.at(min, 0), max: vec3.at(max, 0) };
  if (!(bounds.longestSide(box) > 0)) throw new Error('its splats or points are all in one place');
  const colored = splats.length > 0 || model.primitives.some(({ colors }) => colors);
  return { words: words.subarray(0, end), origin, box, oriented: splats.length === 0, colored };
}
