import * as bounds from '../../geometry/maths/bounds.ts';
import { FAULT_KINDS, type FaultKind } from '../../geometry/meshes/faults.ts';
import { bareTriangles } from '../../geometry/meshes/merge-triangles.ts';
import { framingBounds, hasTriangles, type Model } from '../../geometry/models/model.ts';
import type { HealthReport } from '../../ops/health/check.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import type { NodeId } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { currentScene, sceneStore } from '../../scene/scene-store.ts';
import { assetModel } from '../assets.ts';
import { healthStore } from './health-store.ts';
import { runJob, splitJob, type JobContext } from '../jobs.ts';

export interface HealthOptions {
  /** Walls below it are thin. In the units of the object's file. */
  readonly thickness?: number;
  readonly signal?: AbortSignal;
}

/** A millimetre of a print that fills a common printer. */
const DEFAULT_THICKNESS_SHARE = 1 / 200;

const defaultThickness = (model: Model): number =>
  Number((DEFAULT_THICKNESS_SHARE * bounds.longestSide(framingBounds(model))).toPrecision(1));

export async function checkNode(id: NodeId, { thickness, signal }: HealthOptions = {}): Promise<HealthReport> {
  const { name, asset } = nodeById(currentScene(), id);
  if (thickness !== undefined && !(Number.isFinite(thickness) && thickness > 0)) {
    throw new RangeError('The thickness must be a number above zero.');
  }
  const check = async (context: JobContext): Promise<HealthReport> => {
    const [loading, checking] = splitJob(context, [1, 19]);
    const model = bareTriangles(await assetModel(asset, loading));
    if (!hasTriangles(model)) throw new Error('it has no triangles to check.');
    const outcome = await runInWorker('health', { model, thickness: thickness ?? defaultThickness(model) }, checking);
    healthStore.setState(({ checks }) => ({ checks: { ...checks, [asset]: outcome } }));
    forgetMissing();
    return { ...outcome.report };
  };
  return runJob(`Checking ${name}`, check, { signal, subject: name });
}

/** Checks the node first, unless that has been done. */
export async function highlight(id: NodeId, kinds: readonly FaultKind[]): Promise<void> {
  const { asset } = nodeById(currentScene(), id);
  if (!Array.isArray(kinds) || !kinds.every((kind) => FAULT_KINDS.includes(kind))) {
    throw new RangeError(`The faults must be a list of ${FAULT_KINDS.join(', ')}.`);
  }
  if (kinds.length > 0 && !healthStore.getState().checks[asset]) await checkNode(id);
  healthStore.setState({ highlighted: kinds.length > 0 ? { node: id, kinds: [...kinds] } : undefined });
  forgetMissing();
}

function forgetMissing(): void {
  const { nodes } = currentScene();
  const { checks, highlighted } = healthStore.getState();
  const kept = Object.entries(checks).filter(([asset]) => nodes.some((node) => node.asset === asset));
  if (kept.length < Object.keys(checks).length) healthStore.setState({ checks: Object.fromEntries(kept) });
  if (highlighted && !nodes.some(({ id }) => id === highlighted.node)) healthStore.setState({ highlighted: undefined });
}

sceneStore.subscribe(forgetMissing);
