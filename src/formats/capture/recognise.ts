import type { SourceFile } from '../../geometry/work/source-file.ts';
import { baseName, extensionOf } from '../source.ts';

export const TRANSFORMS_NAME = /^transforms(_\w+)?\.json$/i;
const COLMAP_NAME = /^(cameras|images|points3D)\.(bin|txt)$/i;
const PHOTO_EXTENSIONS = ['jpg', 'jpeg', 'png', 'webp', 'avif', 'bmp'];

export const isPhoto = ({ path }: Pick<SourceFile, 'path'>): boolean => PHOTO_EXTENSIONS.includes(extensionOf(path));

/** Whether any file is named like the poses of a capture. The rest of this folder is loaded only then. */
export const holdsPoses = (files: readonly Pick<SourceFile, 'path'>[]): boolean =>
  files.some(({ path }) => TRANSFORMS_NAME.test(baseName(path)) || COLMAP_NAME.test(baseName(path)));

/** The name of the one file, or of the folder that holds all the files, if there is one. */
export function captureName(files: readonly SourceFile[]): string {
  if (files.length === 1 && !files[0].path.includes('/')) return files[0].path;
  const tops = new Set(files.map(({ path }) => (path.includes('/') ? path.slice(0, path.indexOf('/')) : '')));
  return (tops.size === 1 && [...tops][0]) || 'capture';
}
