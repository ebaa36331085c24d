/** Reads any one splat or point of a model, so that a large model can be sampled without a pass over all of it. */
import { fromHalf } from '../maths/half.ts';
import * as mat4 from '../maths/mat4.ts';
import * as vec3 from '../maths/vec3.ts';
import type { Vec3 } from '../maths/vec3.ts';
import { LOG_SCALE_RANGE } from '../splats/pack-splats.ts';
import type { SplatPage } from '../splats/splats.ts';
import type { Model } from './model.ts';

/** A position, the area, the normal, and the colour and opacity from 0 to 255. One array serves every sample in turn. */
export const [AREA, NORMAL, COLOR, OPACITY, SAMPLE_VALUES] = [3, 4, 7, 10, 11];

export interface Run {
  readonly count: number;
  read(index: number, sample: Float64Array): void;
}

const low = (word: number): number => ((word << 16) >> 16) / 32767;
const high = (word: number): number => (word >> 16) / 32767;

/** A splat's normal is its shortest axis, and is the surer the flatter the splat is. */
function splatRun({ count, centers, shapes }: SplatPage, origin: Vec3): Run {
  const floats = new Float32Array(centers.buffer);
  const read = (i: number, sample: Float64Array): void => {
    const first = Math.exp(LOG_SCALE_RANGE * low(centers[4 * i + 3]));
    const second = Math.exp(LOG_SCALE_RANGE * low(shapes[5 * i + 2]));
    const third = Math.exp(LOG_SCALE_RANGE * high(shapes[5 * i + 2]));
    const w = low(shapes[5 * i]);
    const x = high(shapes[5 * i]);
    const y = low(shapes[5 * i + 1]);
    const z = high(shapes[5 * i + 1]);
    const sureness = 1 - Math.min(second, third) / Math.max(second, third);
    for (let axis = 0; axis < 3; axis++) sample[axis] = origin[axis] + floats[4 * i + axis];
    sample[AREA] = 2 * Math.PI * first * Math.max(second, third);
    // The second or the third column of the quaternion's matrix.
    sample[NORMAL] = sureness * 2 * (second < third ? x * y - w * z : x * z + w * y);
    sample[NORMAL + 1] = sureness * (second < third ? 1 - 2 * (x * x + z * z) : 2 * (y * z - w * x));
    sample[NORMAL + 2] = sureness * (second < third ? 2 * (y * z + w * x) : 1 - 2 * (x * x + y * y));
    sample[COLOR] = 255 * fromHalf(shapes[5 * i + 3] & 0xffff);
    sample[COLOR + 1] = 255 * fromHalf(shapes[5 * i + 3] >>> 16);
    sample[COLOR + 2] = 255 * fromHalf(shapes[5 * i + 4] & 0xffff);
    sample[OPACITY] = (centers[4 * i + 3] >>> 16) / 257;
  };
  return { count, read };
}

export const splatRuns = ({ splats }: Model): Run[] =>
  splats.flatMap(({ pages, origin }) => pages.map((page) => splatRun(page, origin)));

export function pointRuns({ primitives, placements }: Model): Run[] {
  return placements.flatMap(({ primitive, modelFromPrimitive: matrix }) => {
    const { kind, positions, normals, colors } = primitives[primitive];
    const read = (i: number, sample: Float64Array): void => {
      const position = mat4.transformPoint(matrix, vec3.at(positions, i));
      const normal = normals && vec3.normalize(mat4.transformDirection(matrix, vec3.at(normals, i)));
      for (let axis = 0; axis < 3; axis++) {
        sample[axis] = position[axis];
        sample[NORMAL + axis] = normal ? normal[axis] : 0;
        sample[COLOR + axis] = colors ? colors[4 * i + axis] : 255;
      }
      sample[AREA] = Infinity;
      sample[OPACITY] = 255;
    };
    return kind === 'points' ? { count: positions.length / 3, read } : [];
  });
}
