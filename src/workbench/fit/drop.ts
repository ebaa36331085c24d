import { holdsPoses, isPhoto } from '../../formats/capture/recognise.ts';
import { FormatError } from '../../formats/format-error.ts';
import type { SourceFile } from '../../formats/source.ts';
import type { NodeId } from '../../scene/document.ts';
import { showAlert } from '../../scene/notices.ts';
import type { OpenOptions } from '../files/open-files.ts';

/** Fewer pictures in a folder are more likely a model's textures. */
const FEWEST_PHOTOS = 3;

/**
 * Starts to fit a drop that has poses, or that is a folder of photos and no model. If it cannot be fitted but has models,
 * they open instead, with a warning; without any, the refusal is thrown.
 */
export async function fitDrop(
  files: readonly SourceFile[],
  hasModels: boolean,
  options?: OpenOptions,
): Promise<NodeId | undefined> {
  const isAlbum =
    !hasModels && files.filter((file) => isPhoto(file) && file.path.includes('/')).length >= FEWEST_PHOTOS;
  if (!holdsPoses(files) && !isAlbum) return undefined;
  try {
    return await (await import('./fit.ts')).startFit(files, options);
  } catch (error) {
    if (!hasModels || !(error instanceof FormatError)) throw error;
    showAlert(error.message, 'warning');
    return undefined;
  }
}
