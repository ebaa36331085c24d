import { holdsPoses } from '../../formats/capture/recognise.ts';
import { FormatError } from '../../formats/format-error.ts';
import type { AssetFiles } from '../../formats/source.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import type { NodeId } from '../../scene/document.ts';
import { recallSearch } from '../../storage/scene-claim.ts';
import type { OpenOptions } from '../add-asset.ts';
import type { Workbench } from '../workbench.ts';

/** Fewer loose pictures are more likely meant as cards. */
const FEWEST_LOOSE_PHOTOS = 8;

export const startFit = async (
  workbench: Workbench,
  files: readonly SourceFile[],
  options?: OpenOptions,
): Promise<NodeId> => (await import('./fit.ts')).startFit(workbench, files, options);

/** Goes on with the search for poses that this tab was running before it was reloaded, if there is one. */
export async function resumeSearch(workbench: Workbench): Promise<void> {
  const id = recallSearch();
  if (id) await (await import('./fit.ts')).resumeSearch(workbench, id);
}

/**
 * Starts to fit a drop that has poses. If it cannot be fitted but has models, they open instead, with a warning; without
 * any, the refusal is thrown.
 */
export async function fitPosedDrop(
  workbench: Workbench,
  files: readonly SourceFile[],
  hasModels: boolean,
  options?: OpenOptions,
): Promise<NodeId | undefined> {
  if (!holdsPoses(files)) return undefined;
  try {
    return await startFit(workbench, files, options);
  } catch (error) {
    if (!hasModels || !(error instanceof FormatError)) throw error;
    workbench.jobs.alert(error.message, 'warning');
    return undefined;
  }
}

/** Whether a drop is photos, a video or a zip of those, and no model. `assets` are what it would otherwise open as. */
export async function isBareCapture(files: readonly SourceFile[], assets: readonly AssetFiles[]): Promise<boolean> {
  const hasModels = assets.some(({ isPicture }) => !isPicture);
  if (holdsPoses(files) || (hasModels && !/\.zip$/i.test(files[0].path))) return false;
  const [{ usablePhotos, videosAmong }, { isZippedCapture }, { FEWEST_PHOTOS }] = await Promise.all([
    import('../../ops/poses/sources.ts'),
    import('../../ops/poses/zips.ts'),
    import('../../ops/poses/unplaced.ts'),
  ]);
  if (hasModels) return isZippedCapture(files);
  const fewest = files.some(({ path }) => path.includes('/')) ? FEWEST_PHOTOS : FEWEST_LOOSE_PHOTOS;
  return usablePhotos(files).length >= fewest || videosAmong(files).length > 0;
}
