import { refinePoses, type Fit, type Matcher } from '../../geometry/compare/icp.ts';
import { sampleSurface } from '../../geometry/compare/sample-surface.ts';
import { poseBetween, type Surface } from '../../geometry/compare/surface.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import { runInWorker } from '../../ops/worker/pool.ts';

export interface Alignment extends Omit<Fit, 'pose'> {
  /** What moves the one onto the other, by columns. */
  readonly matrix: mat4.Mat4;
}

export interface AlignSettings extends WorkControl {
  /** Looks for the pose from any start. Without it, the present one is only refined. */
  readonly search: boolean;
  readonly scale: boolean;
}

/** Enough to bring a noisy scan to within a hundredth of a degree. */
const SAMPLES = 40_000;

/** A worker looks for starting poses while `reference` is still being built from `fixed`. */
export async function alignSurfaces(
  moving: Surface,
  fixed: Surface,
  reference: Promise<{ readonly match: Matcher }>,
  { search, scale, signal, onProgress }: AlignSettings,
): Promise<Alignment> {
  const samples = { moving: sampleSurface(moving, SAMPLES), fixed: sampleSurface(fixed, SAMPLES) };
  const task = { ...samples, present: poseBetween(moving, fixed), search, scale };
  const [{ match }, start] = await Promise.all([reference, runInWorker('alignStarts', task, { signal })]);
  const { pose, overlap, rms } = await refinePoses(match, start, { scale, signal, onProgress });
  if (overlap === 0)
    throw new Error(search ? 'no part of it fits the reference.' : 'it is too far from the reference.');
  const matrix = [mat4.translation(fixed.origin), pose, mat4.translation(vec3.scale(moving.origin, -1))];
  return { matrix: matrix.reduce(mat4.multiply), overlap, rms };
}
