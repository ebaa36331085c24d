import { baseName, extensionOf, type SourceFile } from '../source.ts';

export const TRANSFORMS_NAME = /^transforms(_\w+)?\.json$/i;
const COLMAP_NAME = /^(cameras|images|points3D)\.(bin|txt)$/i;
const PHOTO_EXTENSIONS = ['jpg', 'jpeg', 'png', 'webp', 'avif', 'bmp'];

export const isPhoto = ({ path }: Pick<SourceFile, 'path'>): boolean => PHOTO_EXTENSIONS.includes(extensionOf(path));

/** Whether any file is named like the poses of a capture. The rest of this folder is loaded only then. */
export const holdsPoses = (files: readonly SourceFile[]): boolean =>
  files.some(({ path }) => TRANSFORMS_NAME.test(baseName(path)) || COLMAP_NAME.test(baseName(path)));

/** The folder that holds all the files, if there is one. */
export function captureName(files: readonly SourceFile[]): string {
  const tops = new Set(files.map(({ path }) => (path.includes('/') ? path.slice(0, path.indexOf('/')) : '')));
  return (tops.size === 1 && [...tops][0]) || 'capture';
}
