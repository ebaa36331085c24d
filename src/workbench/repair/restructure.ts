import type { PartId } from '../../geometry/models/parts.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import type { NodeId } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { resultName } from '../../scene/title.ts';
import { addDerived } from '../derive.ts';
import { assetFiles, showingOf, type Scope } from '../node-model.ts';
import type { Workbench } from '../workbench.ts';

export interface RestructureOptions extends Scope {
  readonly signal?: AbortSignal;
}

export interface RestructureReport {
  /** The id of the result. */
  readonly node: NodeId;
  /** In the result: the pieces, or the part that the others were joined into. */
  readonly parts: readonly PartId[];
}

const WORDS = {
  split: { doing: 'Splitting', label: 'Split', done: 'split' },
  join: { doing: 'Joining', label: 'Join', done: 'joined' },
} as const;

/** Adds a copy of the whole node with another tree in its place, and hides the node, as one undo step. */
export async function restructure(
  workbench: Workbench,
  operation: keyof typeof WORDS,
  id: NodeId,
  { signal, ...scope }: RestructureOptions = {},
): Promise<RestructureReport> {
  const [node, { doing, label, done }] = [nodeById(workbench.scene, id), WORDS[operation]];
  const { name } = node;
  return workbench.jobs.run(
    `${doing} ${name}`,
    async (context) => {
      const model = await workbench.runtime.models.read(node.asset, context);
      if (model.splats.length > 0) throw new Error(`it holds splats, and only meshes can be ${done}`);
      const task = {
        operation,
        asset: assetFiles(workbench, node.asset, name),
        model,
        ...showingOf(workbench, node, model, scope),
      };
      const { glb, edits, made, warnings } = await runInWorker('restructure', task, context);
      const result = await addDerived(workbench, {
        source: id,
        name: resultName(name, done),
        file: { path: `${done}.glb`, blob: glb },
        recipe: { operation, parameters: {} },
        edits,
        label: `${label} ${name}`,
        signal: context.signal,
      });
      for (const warning of warnings) workbench.jobs.alert(`${name}: ${warning}`, 'warning');
      return { node: result, parts: made };
    },
    { signal, subject: name },
  );
}
