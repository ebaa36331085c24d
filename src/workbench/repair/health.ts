import * as bounds from '../../geometry/maths/bounds.ts';
import { FAULT_KINDS, type FaultKind } from '../../geometry/meshes/faults.ts';
import { usualThinWall } from '../../geometry/meshes/repair-request.ts';
import { framingBounds, hasTriangles } from '../../geometry/models/model.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { HealthReport } from '../../ops/health/report.ts';
import { splitJob } from '../../runtime/jobs.ts';
import type { NodeId } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { nodeMeshes, scopeIn, type Scope } from '../node-model.ts';
import type { Workbench } from '../workbench.ts';
import { onAnyDevice } from './any-device.ts';
import { checkModel } from './check-model.ts';
import { ifCurrent, subjectOf } from './checks.ts';
import { repairStore } from './store.ts';

export interface HealthOptions extends Scope {
  /** Walls below it are thin. In the units of the object's file. */
  readonly thickness?: number;
  readonly signal?: AbortSignal;
}

export async function checkNode(
  workbench: Workbench,
  id: NodeId,
  { thickness, signal, ...given }: HealthOptions = {},
): Promise<HealthReport> {
  const [node, scope] = [nodeById(workbench.scene, id), scopeIn(given)];
  const { name, asset } = node;
  if (thickness !== undefined && !(Number.isFinite(thickness) && thickness > 0)) {
    throw new RangeError('The thickness must be a number above zero.');
  }
  const check = async (context: JobContext): Promise<HealthReport> => {
    const [loading, checking] = splitJob(context, [1, 19]);
    const model = await nodeMeshes(workbench, node, loading, scope);
    const subject = subjectOf(workbench, node, scope);
    if (!hasTriangles(model)) throw new Error('it has no triangles to check.');
    const outcome = await onAnyDevice(workbench, context.signal, ({ gpu }) =>
      checkModel(gpu, model, thickness ?? usualThinWall(bounds.longestSide(framingBounds(model))), checking),
    );
    repairStore(workbench).setState(({ checks }) => ({
      checks: { ...checks, [asset]: { ...outcome, scope, subject } },
    }));
    return { ...outcome.report };
  };
  return workbench.jobs.run(`Checking ${name}`, check, { signal, subject: name });
}

/** Checks the node first, unless that has been done. */
export async function highlight(workbench: Workbench, id: NodeId, kinds: readonly FaultKind[]): Promise<void> {
  const node = nodeById(workbench.scene, id);
  if (!Array.isArray(kinds) || !kinds.every((kind) => FAULT_KINDS.includes(kind))) {
    throw new RangeError(`The faults must be a list of ${FAULT_KINDS.join(', ')}.`);
  }
  const check = ifCurrent(workbench, node, repairStore(workbench).getState().checks[node.asset]);
  if (kinds.length > 0 && !check) await checkNode(workbench, id);
  repairStore(workbench).setState({ highlighted: kinds.length > 0 ? { node: id, kinds: [...kinds] } : undefined });
}
