import type { Outsides, Reference } from '../../engine/compare/reference.ts';
import type { Gpu } from '../../engine/gpu/gpu.ts';
import type { Deviations } from '../../geometry/compare/deviation.ts';
import { sampleSurface } from '../../geometry/compare/sample-surface.ts';
import { isMesh, poseBetween, type Surface } from '../../geometry/compare/surface.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import type { Mat4 } from '../../geometry/maths/mat4.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import { withReference } from './with-reference.ts';

/** A surface with its distances from a reference. A mesh has had its long edges divided. */
export interface MeasuredSurface extends Surface, Deviations {
  /** Its longest side. */
  readonly size: number;
}

const OUTSIDE_SAMPLES = 60_000;

/** A mesh needs none, since its winding tells. Points without normals get theirs from their shape. */
async function outsidesOf(surface: Surface, signal?: AbortSignal): Promise<Outsides | undefined> {
  if (isMesh(surface)) return undefined;
  if (surface.normals) return { normals: surface.normals };
  return runInWorker('outsides', { samples: sampleSurface(surface, OUTSIDE_SAMPLES), up: surface.up }, { signal });
}

/** The signed distances from `surface`, once it is moved by `matrix`, to `fixed`, which `reference` is being built from. */
export async function measureSurface(
  surface: Surface,
  fixed: Surface,
  reference: Promise<Reference>,
  { matrix, ...control }: WorkControl & { readonly matrix?: Mat4 } = {},
): Promise<MeasuredSurface> {
  const { signal } = control;
  const [built, outsides, divided] = await Promise.all([
    reference,
    outsidesOf(fixed, signal),
    isMesh(surface)
      ? runInWorker('divide', { positions: surface.positions, indices: surface.indices }, { signal })
      : undefined,
  ]);
  if (outsides) await built.orient(outsides, { signal });
  const measured = { ...surface, ...divided };
  return {
    ...measured,
    size: bounds.longestSide(bounds.ofPositions(surface.positions)),
    distances: await built.deviations(measured.positions, poseBetween(surface, fixed, matrix), control),
  };
}

export const measureAgainst = (
  gpu: Gpu,
  surface: Surface,
  fixed: Surface,
  control: WorkControl = {},
): Promise<MeasuredSurface> =>
  withReference(gpu, fixed, control.signal, (reference) => measureSurface(surface, fixed, reference, control));
