import type { SourceFile } from '../../formats/source.ts';
import { assetIdsIn, withAssetIds } from '../../scene/asset-references.ts';
import { dismissNotice } from '../../scene/notices.ts';
import { currentScene, sceneStore, type Step } from '../../scene/scene-store.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { HEAL_ADVICE, incompleteAssets, supplyFiles } from '../../storage/assets.ts';
import { hashBlob } from '../../storage/hash.ts';

/** Tells the page which assets lack files. */
export function publishMissing(): void {
  const missing = incompleteAssets();
  if (Object.keys({ ...missing, ...sessionStore.getState().missing }).length > 0) sessionStore.setState({ missing });
}

/** The names of the files that a scene or a node lacks: a model's, a merged one's, a mask's or a panorama's. */
export function missingNames(part: object, missing = sessionStore.getState().missing): string[] {
  if (Object.keys(missing).length === 0) return [];
  return [...assetIdsIn(part)].flatMap((id) => (Object.hasOwn(missing, id) ? missing[id].names : []));
}

/** Gives the scene those of `files` that it lacks, known by their hashes whatever their names. Returns the others. */
export async function healWith(files: readonly SourceFile[], signal: AbortSignal): Promise<readonly SourceFile[]> {
  if (Object.keys(incompleteAssets()).length === 0) return files;
  const hashes: string[] = [];
  for (const { blob } of files) {
    signal.throwIfAborted();
    hashes.push(await hashBlob(blob));
  }
  const blobs = new Map(files.map(({ blob }, index) => [hashes[index], blob]));
  // A file that only the history lacks heals that, and still opens: otherwise the drop would seem to do nothing.
  const { known, completed } = supplyFiles(blobs, assetIdsIn(currentScene()));
  if (known.size + completed.size === 0) return files;

  // A completed asset has a new id, so all that follows the scene loads it as it would any other. It is no step to undo.
  const healed = (step: Step): Step => withAssetIds(step, completed);
  sceneStore.setState(({ scene, past, future }) => ({
    scene: withAssetIds(scene, completed),
    past: past.map(healed),
    future: future.map(healed),
  }));
  publishMissing();
  const { alerts, missing } = sessionStore.getState();
  const stillMissing = Object.values(missing).flatMap(({ names }) => names);
  for (const { id, message } of alerts) {
    if (message.endsWith(HEAL_ADVICE) && !stillMissing.some((name) => message.startsWith(name))) dismissNotice(id);
  }
  return files.filter((_, index) => !known.has(hashes[index]));
}
