import { createStore } from 'zustand/vanilla';
import type { AssetId, NodeId, SceneNode } from '../../scene/document.ts';
import { currentScene } from '../../scene/scene-store.ts';
import type { AssetInfo } from '../../scene/session-store.ts';
import { engineStore, type Engine } from '../engine.ts';
import { Follower } from '../follower.ts';

/** The models that a node shows: its own, then those merged into it. */
export const assetsOfNode = ({ asset, splatEdits }: SceneNode): AssetId[] => [
  asset,
  ...(splatEdits?.joined ?? []).map((part) => part.asset),
];

/** Of each node with splat edits, what they make of its asset's figures. */
export const editedInfoStore = createStore<Readonly<Record<NodeId, Pick<AssetInfo, 'splats' | 'bounds'>>>>(() => ({}));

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
