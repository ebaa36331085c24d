/** The objects that splat tools act on, and the queue in which those tools take turns. */
import pLimit from 'p-limit';
import type { GpuModel } from '../../engine/frame/gpu-model.ts';
import type { SelectedCloud } from '../../engine/select/histogram.ts';
import { holdSplats } from '../../engine/select/page-copies.ts';
import { countOf, inHiddenParts } from '../../engine/select/pages.ts';
import * as masks from '../../geometry/splats/mask.ts';
import type { SplatEdits } from '../../geometry/splats/splat-edits.ts';
import type { Engine } from '../../runtime/engine.ts';
import { arrangementOf } from '../../runtime/node-parts.ts';
import { presentIn } from '../../runtime/splats/present-splats.ts';
import { storeEdits } from '../../runtime/splats/stored-edits.ts';
import { loadWhole } from '../../runtime/streaming/whole.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { nodeById, together, updateNode, type Change } from '../../scene/edits.ts';
import type { EditOptions } from '../../scene/history.ts';
import { assetsOfNode, editKeyOf } from '../../scene/splat-nodes.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { perWorkbench, type Workbench } from '../workbench.ts';
import { trackSplatEdit } from './order.ts';
import { editWithSelection, splatSelection } from './selection.ts';
import { splatStore } from './store.ts';

export interface Target extends SelectedCloud {
  readonly node: SceneNode;
  readonly model: GpuModel;
  readonly edits: SplatEdits;
  /** Of the splats that its masks number. */
  readonly count: number;
}

/** What an edit needs that reads no splats. */
export type EditTarget = Pick<Target, 'node' | 'edits' | 'count' | 'worldFromModel' | 'selection'>;

export const NO_SPLATS = 'There are no splats to edit: they must be visible and unlocked.';

export interface TargetOptions {
  /** By default, every visible and unlocked object with splats. */
  readonly nodes?: readonly NodeId[];
}

/** Those that the tools act on if they have splats. */
export function nodesInScope(workbench: Workbench, { nodes }: TargetOptions = {}): SceneNode[] {
  const { scope } = splatStore(workbench).getState();
  const ids = nodes ?? (scope === 'selected' ? workbench.session.getState().selectedNodes : undefined);
  return workbench.scene.nodes.filter((node) => node.visible && !node.locked && (!ids || ids.includes(node.id)));
}

/** Those that are streamed, or whose edits are not yet on the GPU, are left out. */
export function currentTargets(workbench: Workbench, engine: Engine, options: TargetOptions = {}): Target[] {
  const selection = splatSelection(workbench);
  return nodesInScope(workbench, options).flatMap((node) => {
    const model = engine.residency.modelOf(node);
    const count = countOf(model?.splats ?? []);
    const edits = count > 0 && engine.residency.edits.of(node);
    if (!model || !edits) return [];
    const selected = selection.get(node.id);
    const cloud = {
      sets: model.splats,
      worldFromModel: worldFromModel(node),
      arrangement: arrangementOf(workbench.runtime, node),
    };
    return { ...cloud, node, model, edits, count, selection: selected?.count === count ? selected : undefined };
  });
}

type TargetWork<Result> = (targets: readonly Target[], engine: Engine) => Promise<Result> | Result;

/** Gives `work` the targets once all edits so far are applied, and keeps their buffers alive for it. */
export async function readTargets<Result>(
  workbench: Workbench,
  options: TargetOptions,
  work: TargetWork<Result>,
): Promise<Result> {
  const engine = await workbench.runtime.engine();
  await workbench.runtime.settled();
  const targets = currentTargets(workbench, engine, options);
  const unfit = options.nodes?.find((id) => !targets.some(({ node }) => node.id === id));
  if (unfit !== undefined) {
    const { name, visible, locked } = nodeById(workbench.scene, unfit);
    throw new Error(`${name}: ${locked ? 'it is locked' : visible ? 'it has no splats to edit' : 'it is hidden'}.`);
  }
  const sets = targets.flatMap((target) => target.sets);
  const held = holdSplats(engine.gpu, sets);
  try {
    return await work(targets, engine);
  } finally {
    held.release();
  }
}

const queueOf = perWorkbench(() => pLimit(1));

/** Runs after all that was asked for before: a Delete that follows a stroke at once deletes that stroke. */
export const inOrder = <Result>(workbench: Workbench, work: () => Promise<Result>): Promise<Result> =>
  trackSplatEdit(workbench, queueOf(workbench)(work));

/** As `readTargets`, in order, and with streamed objects loaded whole first. */
export function inTurn<Result>(
  workbench: Workbench,
  options: TargetOptions,
  work: TargetWork<Result>,
): Promise<Result> {
  return inOrder(workbench, async () => {
    await loadWhole(workbench.runtime, nodesInScope(workbench, options), 'this tool');
    return readTargets(workbench, options, work);
  });
}

/** As `inTurn`, for work that needs at least one target. */
export function withTargets<Result>(
  workbench: Workbench,
  options: TargetOptions,
  work: TargetWork<Result>,
): Promise<Result> {
  return inTurn(workbench, options, (targets, engine) => {
    if (targets.length === 0) throw new Error(NO_SPLATS);
    return work(targets, engine);
  });
}

export const selectable = async (engine: Engine, target: Target): Promise<masks.Mask> =>
  masks.without(await presentIn(engine, target.model), masks.union(inHiddenParts(target), target.edits.locked));

export const selectedCount = (targets: readonly EditTarget[]): number =>
  targets.reduce((sum, { selection }) => sum + masks.size(selection), 0);

export interface Outcome {
  readonly target: EditTarget;
  /** What changes of its edits. */
  readonly edits?: Partial<SplatEdits>;
  readonly selection: masks.Mask | undefined;
}

interface CommitOptions extends EditOptions {
  readonly changes?: readonly Change[];
  /** Of nodes that `changes` add. */
  readonly selections?: readonly (readonly [NodeId, masks.Mask])[];
}

/** Refuses a result that was worked out for splats which an Undo, say, has changed since. */
export function checkUnchanged(workbench: Workbench, label: string, targets: readonly EditTarget[]): void {
  for (const { node } of targets) {
    const now = workbench.scene.nodes.find(({ id }) => id === node.id);
    if (!now || editKeyOf(now) !== editKeyOf(node)) {
      throw new Error(`${node.name}: it changed meanwhile, so “${label}” was not done.`);
    }
  }
}

/** One undo step. */
export function commit(
  workbench: Workbench,
  label: string,
  outcomes: readonly Outcome[],
  options: CommitOptions = {},
): void {
  const { changes = [], selections = [], gesture } = options;
  checkUnchanged(
    workbench,
    label,
    outcomes.map(({ target }) => target),
  );
  const updates = outcomes.flatMap(({ target: { node, edits: before }, edits }) =>
    edits
      ? updateNode(node.id, {
          splatEdits: storeEdits(workbench.runtime, { ...before, ...edits }, assetsOfNode(node).slice(1)),
        })
      : [],
  );
  const selected = outcomes.map(({ target, selection }) => [target.node.id, selection] as const);
  editWithSelection(workbench, label, together(...updates, ...changes), [...selected, ...selections], { gesture });
}
