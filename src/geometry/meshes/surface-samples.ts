import * as bounds from '../maths/bounds.ts';
import { fromHalf } from '../maths/half.ts';
import { localOrigin } from '../maths/local-origin.ts';
import * as mat4 from '../maths/mat4.ts';
import type { Model } from '../models/model.ts';
import { LOG_SCALE_RANGE } from '../splats/pack-splats.ts';
import { seededRandom } from '../maths/random.ts';
import type { SplatPage } from '../splats/splats.ts';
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

type Sample = readonly [position: Vec3, area: number, normal: Vec3, color: readonly number[]];

interface Run {
  readonly count: number;
  at(index: number): Sample;
}

const low = (word: number): number => ((word << 16) >> 16) / 32767;
const high = (word: number): number => (word >> 16) / 32767;

/** A splat's normal is its shortest axis, and is the surer the flatter the splat is. */
function splatRun({ count, centers, shapes }: SplatPage, origin: Vec3): Run {
  const floats = new Float32Array(centers.buffer);
  const at = (i: number): Sample => {
    const [wx, yz, scales, redGreen, blue] = shapes.subarray(5 * i, 5 * i + 5);
    const [first, second, third] = [low(centers[4 * i + 3]), low(scales), high(scales)].map((log) =>
      Math.exp(LOG_SCALE_RANGE * log),
    );
    const axes = mat4.compose([0, 0, 0], [high(wx), low(yz), high(yz), low(wx)], [1, 1, 1]);
    const [middle, least] = [Math.max(second, third), Math.min(second, third)];
    return [
      vec3.add(origin, [floats[4 * i], floats[4 * i + 1], floats[4 * i + 2]]),
      2 * Math.PI * first * middle,
      vec3.scale(mat4.column(axes, second < third ? 1 : 2), 1 - least / middle),
      [
        ...[redGreen & 0xffff, redGreen >>> 16, blue & 0xffff].map((half) => 255 * fromHalf(half)),
        (centers[4 * i + 3] >>> 16) / 257,
      ],
    ];
  };
  return { count, at };
}

function pointRuns({ primitives, placements }: Model): Run[] {
  return placements.flatMap(({ primitive, modelFromPrimitive: matrix }) => {
    const { kind, positions, normals, colors } = primitives[primitive];
    const at = (i: number): Sample => [
      mat4.transformPoint(matrix, vec3.at(positions, i)),
      Infinity,
      normals ? vec3.normalize(mat4.transformDirection(matrix, vec3.at(normals, i))) : [0, 0, 0],
      colors ? [colors[4 * i], colors[4 * i + 1], colors[4 * i + 2], 255] : [255, 255, 255, 255],
    ];
    return kind === 'points' ? { count: positions.length / 3, at } : [];
  });
}

/** The bulk of some thousands of samples, by opacity, so that a haze of faint splats does not count. */
function bulkOf(runs: readonly Run[], total: number): Vec3[] {
  const random = seededRandom(1);
  const step = Math.max(1, total / 20_000);
  return runs.flatMap((run) =>
    Array.from({ length: Math.ceil(run.count / step) }, (_, i) => run.at(Math.floor(i * step)))
      .filter(([, , , color]) => color[3] >= 255 * Math.max(LEAST_OPACITY, random()))
      .map(([position]) => position),
  );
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
  const splats = model.splats.flatMap(({ pages, origin }) => pages.map((page) => splatRun(page, origin)));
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
  let [box, end, visited] = [bounds.EMPTY, 0, 0];
  for (const run of runs) {
    for (let i = 0; i < run.count && end < words.length; i++) {
      if (++visited % 50_000 === 0) await pause?.(visited / total);
      if (random() >= kept) continue;
      const [position, area, normal, color] = run.at(i);
      const inCore = position.every((value, axis) => value >= core.min[axis] && value <= core.max[axis]);
      if (!inCore || color[3] < 255 * LEAST_OPACITY) continue;
      const local = vec3.subtract(position, origin);
      words.set([...local, area / kept, ...normal.map((value) => value || 0)], end);
      bytes.set(color, 4 * (end + 7));
      box = bounds.union(box, { min: local, max: local });
      end += SAMPLE_WORDS;
    }
  }
  if (!(bounds.longestSide(box) > 0)) throw new Error('its splats or points are all in one place');
  const colored = splats.length > 0 || model.primitives.some(({ colors }) => colors);
  return { words: words.subarray(0, end), origin, box, oriented: splats.length === 0, colored };
}
