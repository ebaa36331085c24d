import { createStore } from 'zustand/vanilla';
import type { AssetId, NodeId, SceneNode } from '../../scene/document.ts';
import { currentScene, MAX_UNDO_STEPS } from '../../scene/scene-store.ts';
import type { AssetInfo } from '../../scene/session-store.ts';
import { engineStore, type Engine } from '../engine.ts';
import { Follower } from '../follower.ts';

/** The models that a node shows: its own, then those merged into it. */
export const assetsOfNode = ({ asset, splatEdits }: SceneNode): AssetId[] => [
  asset,
  ...(splatEdits?.joined ?? []).map((part) => part.asset),
];

const editKeys = new WeakMap<SceneNode, string>();

/** Equal for nodes whose splats are the same. The schema makes a node's parts anew at each change to it. */
export function editKeyOf(node: SceneNode): string {
  if (!editKeys.has(node)) editKeys.set(node, JSON.stringify([node.asset, node.splatEdits]));
  return editKeys.get(node)!;
}

/** What a node's splat edits make of its asset's figures. */
export type EditedInfo = Pick<AssetInfo, 'splats' | 'bounds' | 'fullBounds'>;

/** The latest figures of each node with splat edits. */
export const editedInfoStore = createStore<Readonly<Record<NodeId, EditedInfo>>>(() => ({}));

/** By edit key, the oldest first. With these, a node's figures are right as soon as it is duplicated or an edit is undone. */
const earlierInfos = new Map<string, EditedInfo>();

export function rememberInfo(node: SceneNode, info: EditedInfo): void {
  earlierInfos.set(editKeyOf(node), info);
  if (earlierInfos.size > MAX_UNDO_STEPS) earlierInfos.delete(earlierInfos.keys().next().value!);
}

export const editedInfoOf = (node: SceneNode): EditedInfo | undefined =>
  node.splatEdits && (earlierInfos.get(editKeyOf(node)) ?? editedInfoStore.getState()[node.id]);

const known = new WeakMap<Engine, ReadonlySet<NodeId>>();

/** Keeps `Engine.edited` in step with the scene. A scene without splat edits never fetches the code for it. */
export const splatEditsFollower = new Follower(async () => {
  const { engine } = engineStore.getState();
  if (!engine) return;
  const { nodes } = currentScene();
  const edited = nodes.filter((node) => node.splatEdits);
  // One that is in view stays as it was meanwhile, but one that has just come must not show what was deleted.
  for (const { id } of edited)
    if (!known.get(engine)?.has(id) && !engine.edited.has(id)) engine.edited.set(id, undefined);
  known.set(engine, new Set(nodes.map(({ id }) => id)));
  if (edited.length + engine.edited.size === 0) return;
  const { applySplatEdits } = await import('./models.ts');
  await engine.unlessLost(applySplatEdits(engine));
});
