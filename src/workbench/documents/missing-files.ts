import type { SourceFile } from '../../geometry/work/source-file.ts';
import { assetIdsIn, withAssetIds } from '../../scene/asset-references.ts';
import { HEAL_ADVICE } from '../../storage/assets.ts';
import { hashBlob } from '../../storage/hash.ts';
import type { Workbench } from '../workbench.ts';

/** The names of the files that a scene or a node lacks: a model's, a merged one's, a mask's or a panorama's. */
export function missingNames(
  workbench: Workbench,
  part: object,
  missing = workbench.session.getState().missing,
): string[] {
  if (Object.keys(missing).length === 0) return [];
  return [...assetIdsIn(part)].flatMap((id) => (Object.hasOwn(missing, id) ? missing[id].names : []));
}

/** Gives the scene those of `files` that it lacks, known by their hashes whatever their names. Returns the others. */
export async function healWith(
  workbench: Workbench,
  files: readonly SourceFile[],
  signal: AbortSignal,
): Promise<readonly SourceFile[]> {
  if (Object.keys(workbench.files.incomplete()).length === 0) return files;
  const hashes: string[] = [];
  for (const { blob } of files) {
    signal.throwIfAborted();
    hashes.push(await hashBlob(blob));
  }
  const blobs = new Map(files.map(({ blob }, index) => [hashes[index], blob]));
  // A file that only the history lacks heals that, and still opens: otherwise the drop would seem to do nothing.
  const { known, completed } = workbench.files.supply(blobs, assetIdsIn(workbench.scene));
  if (known.size + completed.size === 0) return files;

  // A completed asset has a new id, so all that follows the scene loads it as it would any other. It is no step to undo.
  workbench.history.rewrite((scene) => withAssetIds(scene, completed));
  workbench.runtime.models.publishMissing();
  const { missing } = workbench.session.getState();
  const stillMissing = Object.values(missing).flatMap(({ names }) => names);
  workbench.jobs.dismissAlerts(
    ({ message }) => message.endsWith(HEAL_ADVICE) && !stillMissing.some((name) => message.startsWith(name)),
  );
  return files.filter((_, index) => !known.has(hashes[index]));
}
