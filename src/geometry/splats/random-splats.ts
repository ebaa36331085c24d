import { seededRandom } from '../maths/random.ts';
import { shValueCount, type ShDegree, type SplatBlock } from './splats.ts';

export interface RandomSplatOptions {
  readonly count: number;
  readonly seed: number;
  readonly shDegree?: ShDegree;
  /** The range of each standard deviation, drawn evenly in the logarithm. */
  readonly scales?: readonly [number, number];
}

/** A seeded cloud in the cube from -1 to 1, for tests and benchmarks. */
export function randomSplats({ count, seed, shDegree = 0, scales = [0.01, 0.15] }: RandomSplatOptions): SplatBlock {
  const random = seededRandom(seed);
  const draw = (perSplat: number, low: number, high: number): Float32Array =>
    new Float32Array(count * perSplat).map(() => low + (high - low) * random());
  return {
    count,
    positions: draw(3, -1, 1),
    logScales: draw(3, Math.log(scales[0]), Math.log(scales[1])),
    rotations: draw(4, -1, 1),
    opacities: draw(1, 0, 1),
    dc: draw(3, -2, 2),
    sh: draw(shValueCount(shDegree), -0.3, 0.3),
  };
}
