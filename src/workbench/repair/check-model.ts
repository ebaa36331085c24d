import type { Gpu } from '../../engine/gpu/gpu.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import { inspectBodies, warmInspection } from '../../engine/health/inspect.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { FaultKind, FaultMarks } from '../../geometry/meshes/faults.ts';
import { bareTriangles } from '../../geometry/meshes/merge-triangles.ts';
import type { Model } from '../../geometry/models/model.ts';
import { mergeBodies, storedBody, type PlacedBodies } from '../../ops/health/bodies.ts';
import { countHoles } from '../../ops/health/holes.ts';
import { marksOf } from '../../ops/health/marks.ts';
import { reportOf, type HealthReport } from '../../ops/health/report.ts';
import { runInWorker } from '../../ops/worker/pool.ts';

export interface CheckOutcome {
  readonly report: HealthReport;
  readonly marks: Readonly<Record<FaultKind, FaultMarks>>;
  /** What the marks are stored relative to, in model space. */
  readonly origin: Vec3;
}

/** Up to these sizes, the work takes less time than handing it to a worker. */
const ON_THE_SPOT = { corners: 1_000_000, oddEdges: 20_000 };

export function bodiesOf(model: Model, signal?: AbortSignal): PlacedBodies | Promise<PlacedBodies> {
  const corners = model.placements.reduce((sum, { primitive }) => sum + model.primitives[primitive].indices.length, 0);
  return (
    storedBody(model) ??
    (corners <= ON_THE_SPOT.corners
      ? mergeBodies(model)
      : runInWorker('healthBodies', bareTriangles(model), { signal }))
  );
}

/** The model must have triangles. */
export async function checkModel(
  gpu: Gpu,
  model: Model,
  thickness: number,
  control: WorkControl = {},
): Promise<CheckOutcome> {
  const { signal } = control;
  warmInspection(gpu);
  const bodies = await bodiesOf(model, signal);
  const findings = await inspectBodies(gpu, bodies, { ...control, thickness });
  const { corners, oddEdges } = findings;
  const holesAmong =
    corners.odd.length <= ON_THE_SPOT.oddEdges
      ? countHoles
      : (edges: Uint32Array) => runInWorker('healthHoles', edges, { signal });
  const [holes, marks] = await Promise.all([
    corners.open.length > 0 ? holesAmong(oddEdges) : 0,
    marksOf(bodies, findings, signal),
  ]);
  return { report: reportOf(bodies, findings, holes, thickness), marks, origin: bodies.origin };
}
