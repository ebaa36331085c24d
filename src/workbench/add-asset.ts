import { discard, type LoadedAsset } from '../runtime/models.ts';
import { IDENTITY_TRANSFORM, LIMITS, newId, type NodeId, type SceneNode } from '../scene/document.ts';
import { addItems, together, type Change } from '../scene/edits.ts';
import type { EditOptions } from '../scene/history.ts';
import { addImportedViews } from '../scene/imported-views.ts';
import { mostFilesOf } from '../scene/schema/values.ts';
import type { AssetContent } from '../storage/assets.ts';
import type { Workbench } from './workbench.ts';

export interface OpenOptions {
  /** Leaves the file's own axes as they are, rather than turning the format's up axis to +Y. */
  readonly keepCoordinates?: boolean;
  /**
   * As for a drop: stands a capture upright if its file does not say which way is up and its content clearly does, and
   * looks at a place from inside. `keepCoordinates` overrules it.
   */
  readonly upright?: boolean;
}

interface AddingStep extends EditOptions {
  /** Of the undo step. */
  readonly label: string;
}

interface NodeFields {
  readonly node: Pick<SceneNode, 'name'> & Partial<Omit<SceneNode, 'asset'>>;
  /** What else belongs to the same step. */
  readonly changes?: readonly Change[];
}

export interface NewNode extends AddingStep, NodeFields {}

export interface Addition extends NodeFields {
  readonly content: AssetContent;
  readonly loaded: LoadedAsset;
}

/** Puts loaded assets into the scene under new nodes, as one change. If the scene refuses any, it throws and takes none. */
export function addAllLoaded(workbench: Workbench, additions: readonly Addition[], step: AddingStep): NodeId[] {
  const nodes = additions.map(({ content, node }): SceneNode => {
    if (content.files.length > mostFilesOf(content)) throw new Error(`it needs over ${mostFilesOf(content)} files`);
    const [id, asset, name] = [node.id ?? newId(), workbench.files.add(content), node.name.slice(0, LIMITS.nameLength)];
    return { ...IDENTITY_TRANSFORM, visible: true, wireframe: false, ...node, name, id, asset };
  });
  const change = together(
    addItems('nodes', nodes),
    ...additions.flatMap(({ loaded: { info, model }, changes = [] }, index) => [
      addImportedViews(nodes[index].id, info.bounds, model.cameras ?? []),
      ...changes,
    ]),
  );
  change(workbench.scene);
  workbench.runtime.models.adoptAll(new Map(nodes.map(({ asset }, index) => [asset, additions[index].loaded])));
  workbench.history.edit(step.label, change, { gesture: step.gesture });
  return nodes.map(({ id }) => id);
}

/** Puts a loaded asset into the scene under a new node, or discards it if the scene refuses. */
export function addLoaded(workbench: Workbench, content: AssetContent, loaded: LoadedAsset, options: NewNode): NodeId {
  try {
    return addAllLoaded(workbench, [{ ...options, content, loaded }], options)[0];
  } catch (error) {
    discard(loaded);
    throw error;
  }
}
