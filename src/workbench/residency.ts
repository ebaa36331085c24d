import { messageOf } from '../formats/format-error.ts';
import { assetIdsIn } from '../scene/asset-references.ts';
import type { AssetId, Scene, SceneNode } from '../scene/document.ts';
import { showAlert } from '../scene/notices.ts';
import { currentScene, sceneStore } from '../scene/scene-store.ts';
import { sessionStore } from '../scene/session-store.ts';
import { assetContent, keepOnlyAssets } from '../storage/assets.ts';
import { adopt, discard, keepOnlyModels, loadAsset } from './assets.ts';
import { bvhFollower } from './rays/bvh.ts';
import { wipedSources } from './repair/compare-store.ts';
import { engineStore, type Engine } from './engine.ts';
import { loadEnvironment } from './view/environment.ts';
import { Follower } from './follower.ts';
import { redraw, releaseTargets } from './view/frames.ts';
import { isCancellation, runJob } from './jobs.ts';
import { publishMissing } from './documents/missing-files.ts';
import { visibleNodes } from './node-bounds.ts';
import { assetsOfNode, splatEditsFollower } from './splats/residency.ts';

/** Assets that are being loaded again, or could not be: those are tried anew once they have been out of view. */
const attempts = new WeakMap<Engine, Map<AssetId, Promise<void>>>();

const assetsOf = ({ nodes }: Scene): Set<AssetId> => new Set(nodes.flatMap(assetsOfNode));

const environmentFollower = new Follower(async () => {
  if (await loadEnvironment()) redraw();
});

/** Puts on the GPU what the visible nodes need, and releases what no node names. */
export const residencyFollower = new Follower(async () => {
  const { engine } = engineStore.getState();
  if (!engine) return;
  const scene = currentScene();
  const needed = assetsOf(scene);
  keepOnlyModels(needed);
  environmentFollower.request();

  const tried = attempts.get(engine) ?? new Map<AssetId, Promise<void>>();
  attempts.set(engine, tried);
  const shown = [...visibleNodes(), ...wipedSources()].flatMap((node) =>
    assetsOfNode(node).map((asset) => ({ ...node, asset })),
  );
  const inView = new Set(shown.map((node) => node.asset));
  for (const id of tried.keys()) if (!inView.has(id)) tried.delete(id);
  const { missing } = sessionStore.getState();
  for (const node of shown.filter(({ asset }) => !Object.hasOwn(missing, asset))) {
    if (!engine.models.has(node.asset) && !tried.has(node.asset)) {
      tried.set(
        node.asset,
        reload(engine, node).catch((error: unknown) => reportAbsent(node, error)),
      );
    }
  }

  const unused = [...engine.models].filter(([id]) => !needed.has(id));
  if (unused.length === 0) return;
  for (const [id] of unused) engine.models.delete(id);
  forgetUnreachableAssets();
  // The BVH reads the models' buffers until it has let go of them.
  bvhFollower.request();
  await bvhFollower.caughtUp();
  await engine.inTurn(() => {
    for (const [, model] of unused) model.release();
    releaseTargets(engine);
    redraw();
  });
});

/** Resolves when each visible asset is on the GPU, or has failed to get there. */
export async function assetsResident(): Promise<void> {
  await residencyFollower.caughtUp();
  await environmentFollower.caughtUp();
  const { engine } = engineStore.getState();
  const tried = engine && attempts.get(engine);
  if (tried) await Promise.all(tried.values());
  await splatEditsFollower.caughtUp();
}

/** After undoing a deletion, and after a lost device. */
function reload(engine: Engine, { name, asset }: SceneNode): Promise<void> {
  return runJob(`Loading ${name}`, async (context) => {
    const loaded = await loadAsset(name, assetContent(asset), context, asset);
    const wanted = assetsOf(currentScene()).has(asset) && !engine.models.has(asset);
    if (!wanted || loaded.engine !== engine) return discard(loaded);
    adopt(asset, loaded);
    splatEditsFollower.request();
    redraw();
    bvhFollower.request();
  });
}

function reportAbsent({ name }: SceneNode, error: unknown): void {
  const cause = isCancellation(error) ? `${name}: loading was cancelled` : messageOf(error);
  showAlert(`${cause}. It is still in the scene; hide and show it to try again.`);
}

/** An asset's files and figures stay for as long as undo or redo can bring it back. */
function forgetUnreachableAssets(): void {
  const { scene, past, future } = sceneStore.getState();
  const reachable = assetIdsIn([scene, ...[...past, ...future].map((step) => step.scene)]);
  keepOnlyAssets(reachable);
  publishMissing();
  const assets = Object.entries(sessionStore.getState().assets).filter(([id]) => reachable.has(id));
  sessionStore.setState({ assets: Object.fromEntries(assets) });
}
