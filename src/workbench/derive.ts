import type { SourceFile } from '../formats/source.ts';
import { provenanceInFirst, type Provenance } from '../geometry/models/provenance.ts';
import type { NodeId, Recipe } from '../scene/document.ts';
import { nodeById, removeItems, updateNode } from '../scene/edits.ts';
import { currentScene } from '../scene/scene-store.ts';
import { sessionStore } from '../scene/session-store.ts';
import { addLoaded } from './add-asset.ts';
import { assetModel, discard, loadAsset } from './assets.ts';
import { select } from './editing/select.ts';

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

async function provenanceOfSources(first: NodeId, others: readonly NodeId[] = []): Promise<Provenance | undefined> {
  const nodes = [first, ...others].flatMap((source) => currentScene().nodes.filter(({ id }) => id === source));
  return provenanceInFirst(await Promise.all(nodes.map(async ({ asset }) => (await assetModel(asset)).provenance)));
}

/** Adds a result where its source stands and hides all that it was made from, as one step. The selection passes to the result. */
export async function addDerived({ source, replaces, name, file, recipe, label, signal }: Derived): Promise<NodeId> {
  const { stamp } = await import('../formats/provenance/stamp.ts');
  const blob = await stamp(file.blob, file.path, await provenanceOfSources(source, recipe.others));
  const content = { entry: file.path, files: [{ ...file, blob }] };
  const loaded = await loadAsset(name, content, { signal: signal ?? new AbortController().signal, onProgress() {} });
  if (!currentScene().nodes.some(({ id }) => id === source)) {
    discard(loaded);
    throw new Error(`${name}: the object that it was made from has been deleted.`);
  }
  const earlier = currentScene().nodes.find(({ id }) => id === replaces);
  const { position, rotation, scale, wireframe, group } = earlier ?? nodeById(currentScene(), source);
  const sources = currentScene()
    .nodes.map(({ id }) => id)
    .filter((id) => id === source || recipe.others?.includes(id));
  const selected = sessionStore.getState().selection.some((id) => sources.includes(id) || id === replaces);
  const id = addLoaded(content, loaded, {
    label,
    node: { name, position, rotation, scale, wireframe, group, recipe: { ...recipe, source } },
    changes: [...sources.map((id) => updateNode(id, { visible: false })), removeItems(earlier ? [earlier.id] : [])],
  });
  if (selected) select([id]);
  return id;
}
