import type { SourceFile } from '../formats/source.ts';
import type { NodeId, Recipe } from '../scene/document.ts';
import { nodeById, updateNode } from '../scene/edits.ts';
import { currentScene } from '../scene/scene-store.ts';
import { sessionStore } from '../scene/session-store.ts';
import { addLoaded } from './add-asset.ts';
import { discard, loadAsset } from './assets.ts';
import { select } from './select.ts';

export interface Derived {
  readonly source: NodeId;
  readonly name: string;
  /** In the coordinates of the source's file. */
  readonly file: SourceFile;
  readonly recipe: Omit<Recipe, 'source'>;
  /** Of the undo step. */
  readonly label: string;
  readonly signal?: AbortSignal;
}

/** Adds a result where its source stands and hides the source, as one step. The selection passes to the result. */
export async function addDerived({ source, name, file, recipe, label, signal }: Derived): Promise<NodeId> {
  const content = { entry: file.path, files: [file] };
  const loaded = await loadAsset(name, content, { signal: signal ?? new AbortController().signal, onProgress() {} });
  if (!currentScene().nodes.some(({ id }) => id === source)) {
    discard(loaded);
    throw new Error(`${name}: the object that it was made from has been deleted.`);
  }
  const { position, rotation, scale, wireframe } = nodeById(currentScene(), source);
  const id = addLoaded(content, loaded, {
    label,
    node: { name, position, rotation, scale, wireframe, recipe: { ...recipe, source } },
    changes: [updateNode(source, { visible: false })],
  });
  if (sessionStore.getState().selection.includes(source)) select([id]);
  return id;
}
