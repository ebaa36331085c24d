import type { ModelEdits } from '../geometry/models/arrange.ts';
import type { Model } from '../geometry/models/model.ts';
import { provenanceInFirst, type Provenance } from '../geometry/models/provenance.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';
import { discard } from '../runtime/models.ts';
import type { NodeId, Recipe } from '../scene/document.ts';
import { nodeById, removeItems, updateNode, type Change } from '../scene/edits.ts';
import { addLoaded } from './add-asset.ts';
import { select } from './selection.ts';
import type { Workbench } from './workbench.ts';

export interface Derived {
  readonly source: NodeId;
  /** An earlier result. The new one stands where it stood, and it is deleted. */
  readonly replaces?: NodeId;
  readonly name: string;
  /** In the coordinates of the source's file. */
  readonly file: SourceFile;
  /** What `file` would be parsed into, if that is known. */
  readonly model?: Model;
  /** With `parts`, only those are hidden in the source. */
  readonly recipe: Omit<Recipe, 'source'>;
  /** Of the result's own parts. */
  readonly edits?: ModelEdits;
  /** Of the undo step. */
  readonly label: string;
  readonly signal?: AbortSignal;
}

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

/** Adds a result where its source stands and hides all that it was made from, as one step. The selection passes to the result. */
export async function addDerived(
  workbench: Workbench,
  { source, replaces, name, file, model, recipe, edits, label, signal }: Derived,
): Promise<NodeId> {
  const { stamp } = await import('../formats/provenance/stamp.ts');
  const provenance = await provenanceOfSources(workbench, source, recipe.others);
  const blob = await stamp(file.blob, file.path, provenance);
  const content = { entry: file.path, files: [{ ...file, blob }] };
  const loaded = await workbench.runtime.models.load(
    name,
    content,
    {
      signal: signal ?? new AbortController().signal,
      onProgress() {},
    },
    { model: model && { ...model, provenance } },
  );
  if (!workbench.scene.nodes.some(({ id }) => id === source)) {
    discard(loaded);
    throw new Error(`${name}: the object that it was made from has been deleted.`);
  }
  const earlier = workbench.scene.nodes.find(({ id }) => id === replaces);
  const { position, rotation, scale, wireframe, group } = earlier ?? nodeById(workbench.scene, source);
  const sources = workbench.scene.nodes
    .map(({ id }) => id)
    .filter((id) => id === source || recipe.others?.includes(id));
  const selected = workbench.session.getState().selectedNodes.some((id) => sources.includes(id) || id === replaces);
  const hide = (id: NodeId): Change => {
    const { parts } = nodeById(workbench.scene, id);
    const hidden = recipe.parts?.map((part) => [part, { ...parts?.[part], hidden: true }]);
    return updateNode(id, hidden ? { parts: { ...parts, ...Object.fromEntries(hidden) } } : { visible: false });
  };
  const id = addLoaded(workbench, content, loaded, {
    label,
    node: { name, position, rotation, scale, wireframe, group, ...edits, recipe: { ...recipe, source } },
    changes: [...sources.map(hide), removeItems(earlier ? [earlier.id] : [])],
  });
  if (selected) select(workbench, [id]);
  return id;
}
