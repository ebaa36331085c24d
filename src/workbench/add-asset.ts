import { IDENTITY_TRANSFORM, LIMITS, newId, type NodeId, type SceneNode } from '../scene/document.ts';
import { addNode, together, type Change } from '../scene/edits.ts';
import { addImportedViews } from '../scene/imported-views.ts';
import { currentScene, edit, type EditOptions } from '../scene/scene-store.ts';
import { addAsset, type AssetContent } from '../storage/assets.ts';
import { adopt, discard, type LoadedAsset } from './assets.ts';

export interface NewNode extends EditOptions {
  /** Of the undo step. */
  readonly label: string;
  readonly node: Pick<SceneNode, 'name'> & Partial<Omit<SceneNode, 'asset'>>;
  /** What else belongs to the same step. */
  readonly changes?: readonly Change[];
}

/** Puts a loaded asset into the scene under a new node, or discards it if the scene refuses. */
export function addLoaded(content: AssetContent, loaded: LoadedAsset, options: NewNode): NodeId {
  const { label, node, changes = [], gesture } = options;
  const [id, asset] = [node.id ?? newId(), addAsset(content)];
  const name = node.name.slice(0, LIMITS.nameLength);
  const change = together(
    addNode({ ...IDENTITY_TRANSFORM, visible: true, wireframe: false, ...node, name, id, asset }),
    addImportedViews(id, loaded.info.bounds, loaded.model.cameras ?? []),
    ...changes,
  );
  try {
    change(currentScene());
    if (content.files.length > LIMITS.filesPerAsset) throw new Error(`it needs over ${LIMITS.filesPerAsset} files`);
  } catch (error) {
    discard(loaded);
    throw error;
  }
  adopt(asset, loaded);
  edit(label, change, { gesture });
  return id;
}
