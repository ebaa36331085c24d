import { discard, type LoadedAsset } from '../runtime/models.ts';
import { IDENTITY_TRANSFORM, LIMITS, newId, type NodeId, type SceneNode } from '../scene/document.ts';
import { addNode, together, type Change } from '../scene/edits.ts';
import type { EditOptions } from '../scene/history.ts';
import { addImportedViews } from '../scene/imported-views.ts';
import type { AssetContent } from '../storage/assets.ts';
import type { Workbench } from './workbench.ts';

export interface OpenOptions {
  /** Leaves the file's own axes as they are, rather than turning the format's up axis to +Y. */
  readonly keepCoordinates?: boolean;
}

export interface NewNode extends EditOptions {
  /** Of the undo step. */
  readonly label: string;
  readonly node: Pick<SceneNode, 'name'> & Partial<Omit<SceneNode, 'asset'>>;
  /** What else belongs to the same step. */
  readonly changes?: readonly Change[];
}

/** Puts a loaded asset into the scene under a new node, or discards it if the scene refuses. */
export function addLoaded(workbench: Workbench, content: AssetContent, loaded: LoadedAsset, options: NewNode): NodeId {
  const { label, node, changes = [], gesture } = options;
  const [id, asset] = [node.id ?? newId(), workbench.files.add(content)];
  const name = node.name.slice(0, LIMITS.nameLength);
  const change = together(
    addNode({ ...IDENTITY_TRANSFORM, visible: true, wireframe: false, ...node, name, id, asset }),
    addImportedViews(id, loaded.info.bounds, loaded.model.cameras ?? []),
    ...changes,
  );
  try {
    change(workbench.scene);
    if (content.files.length > LIMITS.filesPerAsset) throw new Error(`it needs over ${LIMITS.filesPerAsset} files`);
  } catch (error) {
    discard(loaded);
    throw error;
  }
  workbench.runtime.models.adopt(asset, loaded);
  workbench.history.edit(label, change, { gesture });
  return id;
}
