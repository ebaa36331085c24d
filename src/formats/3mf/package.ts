/** Tells a 3MF from other zips, and finds the files in it that the reader needs. */
import type { SourceFile } from '../../geometry/work/source-file.ts';
import type { ReadContext } from '../reader.ts';
import { pathOfUri } from '../source.ts';

/** Paths in a package start from its top. */
export const TOP: SourceFile = { path: '', blob: new Blob([]) };

/** Names are percent-encoded in references, and in the zip either so or not. */
export function findInPackage({ files }: ReadContext, path: string): SourceFile | undefined {
  return files.find(TOP, { path }) ?? files.find(TOP, { path: pathOfUri(path), searchAllFolders: true });
}

export function is3mf(entries: readonly { readonly path: string }[]): boolean {
  const has = (pattern: RegExp): boolean => entries.some(({ path }) => pattern.test(path));
  return has(/^3D\/[^/]+\.model$/i) || (has(/^_rels\/\.rels$/i) && has(/\.model$/i));
}

/** Where a slicer says which parts are holes and modifiers: Bambu Studio and its forks, and PrusaSlicer and its forks. */
export const isSlicerSettings = (path: string): boolean => /^Metadata\/(model_settings|\w+_model)\.config$/i.test(path);

/** The rest of `Metadata` is print settings, pictures and G-code. */
export const isNeededIn3mf = (path: string): boolean => !/^Metadata\//i.test(path) || isSlicerSettings(path);
