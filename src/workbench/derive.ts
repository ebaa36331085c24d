import { provenanceInFirst, type Provenance } from '../geometry/models/provenance.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';
import { discard } from '../runtime/models.ts';
import type { NodeId, Recipe } from '../scene/document.ts';
import { nodeById, removeItems, updateNode } from '../scene/edits.ts';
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
  readonly recipe: Omit<Recipe, 'source'>;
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
    await Promise.all(nodes.map(async ({ asset }) => (await workbench.runtime.models.read(asset)).provenance)),
  );
}

/** Adds a result where its source stands and hides all that it was made from, as one step. The selection passes to the result. */
export async function addDerived(
  workbench: Workbench,
  { source, replaces, name, file, recipe, label, signal }: Derived,
): Promise<NodeId> {
  const { stamp } = await import('../formats/provenance/stamp.ts');
  const blob = await stamp(file.blob, file.path, await provenanceOfSources(workbench, source, recipe.others));
  const content = { entry: file.path, files: [{ ...file, blob }] };
  const loaded = await workbench.runtime.models.load(name, content, {
    signal: signal ?? new AbortController().signal,
    onProgress() {},
  });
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
  const id = addLoaded(workbench, content, loaded, {
    label,
    node: { name, position, rotation, scale, wireframe, group, recipe: { ...recipe, source } },
    changes: [...sources.map((id) => updateNode(id, { visible: false })), removeItems(earlier ? [earlier.id] : [])],
  });
  if (selected) select(workbench, [id]);
  return id;
}
