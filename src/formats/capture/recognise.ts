import { baseName, type SourceFile } from '../source.ts';

export const TRANSFORMS_NAME = /^transforms(_\w+)?\.json$/i;
const COLMAP_NAME = /^(cameras|images|points3D)\.(bin|txt)$/i;

/** Whether any file is named like the poses of a capture. The rest of this folder is loaded only then. */
export const holdsPoses = (files: readonly SourceFile[]): boolean =>
  files.some(({ path }) => TRANSFORMS_NAME.test(baseName(path)) || COLMAP_NAME.test(baseName(path)));
