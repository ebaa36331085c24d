import type { ModelEdits } from '../geometry/models/arrange.ts';
import type { Model } from '../geometry/models/model.ts';
import { provenanceInFirst, type Provenance } from '../geometry/models/provenance.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';
import { discard } from '../runtime/models.ts';
import type { NodeId, Recipe, SceneNode } from '../scene/document.ts';
import { nodeById, removeItems, updateNode, type Change } from '../scene/edits.ts';
import { addAllLoaded, type Addition } from './add-asset.ts';
import { select } from './selection.ts';
import type { Workbench } from './workbench.ts';

export interface Derivation {
  readonly source: NodeId;
  /** An earlier result. The new one stands where it stood, and it is deleted. */
  readonly replaces?: NodeId;
  /** With `parts`, only those are hidden in the source. */
  readonly recipe: Omit<Recipe, 'source'>;
  /** Of the undo step. */
  readonly label: string;
  readonly signal?: AbortSignal;
}

export interface Result {
  readonly name: string;
  /** In the coordinates of the source's file. */
  readonly file: SourceFile;
  /** What `file` would be parsed into, if that is known. */
  readonly model?: Model;
  /** Of the result's own parts and clips. */
  readonly edits?: ModelEdits & Pick<SceneNode, 'clip'>;
}

export interface Derived extends Derivation, Result {}

async function provenanceOfSources(
  workbench: Workbench,
  first: NodeId,
  others: readonly NodeId[] = [],
): Promise<Provenance | undefined> {
  const nodes = [first, ...others].flatMap((source) => workbench.scene.nodes.filter(({ id }) => id === source));
  return provenanceInFirst(
    await Promise.all(nodes.map(async ({ asset }) => (await workbench.runtime.models.outline(asset)).provenance)),
  );
}

/** Adds results where their source stands and hides all that they were made from, as one step. The selection passes to the first. */
export async function addAllDerived(
  workbench: Workbench,
  { source, replaces, recipe, label, signal = new AbortController().signal }: Derivation,
  results: readonly Result[],
): Promise<NodeId[]> {
  const { stamp } = await import('../formats/provenance/stamp.ts');
  const provenance = await provenanceOfSources(workbench, source, recipe.others);
  const ready: Addition[] = [];
  try {
    for (const { name, file, model, edits } of results) {
      const content = { entry: file.path, files: [{ ...file, blob: await stamp(file.blob, file.path, provenance) }] };
      const known = { model: model && { ...model, provenance } };
      const loaded = await workbench.runtime.models.load(name, content, { signal, onProgress() {} }, known);
      ready.push({ content, loaded, node: { name, ...edits, recipe: { ...recipe, source } } });
    }
    return putInPlace(workbench, { source, replaces, recipe, label }, ready);
  } catch (error) {
    for (const { loaded } of ready) discard(loaded);
    throw error;
  }
}

function putInPlace(
  workbench: Workbench,
  { source, replaces, recipe, label }: Derivation,
  ready: readonly Addition[],
): NodeId[] {
  if (!workbench.scene.nodes.some(({ id }) => id === source))
    throw new Error(`${ready[0].node.name}: the object that it was made from has been deleted.`);
  const earlier = workbench.scene.nodes.find(({ id }) => id === replaces);
  const { position, rotation, scale, wireframe, group } = earlier ?? nodeById(workbench.scene, source);
  const sources = workbench.scene.nodes
    .map(({ id }) => id)
    .filter((id) => id === source || recipe.others?.includes(id));
  const selected = workbench.session.getState().selectedNodes.some((id) => sources.includes(id) || id === replaces);
  const hide = (id: NodeId): Change => {
    const { parts } = nodeById(workbench.scene, id);
    const hidden = (id === source ? recipe.parts : undefined)?.map((part) => [
      part,
      { ...parts?.[part], hidden: true },
    ]);
    return updateNode(id, hidden ? { parts: { ...parts, ...Object.fromEntries(hidden) } } : { visible: false });
  };
  const additions = ready.map(({ node, ...addition }, index) => ({
    ...addition,
    node: { position, rotation, scale, wireframe, group, ...node },
    changes: index > 0 ? [] : [...sources.map(hide), removeItems(earlier ? [earlier.id] : [])],
  }));
  const ids = addAllLoaded(workbench, additions, { label });
  if (selected) select(workbench, [ids[0]]);
  return ids;
}

export const addDerived = async (workbench: Workbench, derived: Derived): Promise<NodeId> =>
  (await addAllDerived(workbench, derived, [derived]))[0];
