import { readJson } from '../../formats/bytes/json.ts';
import { partsOfLevel } from '../../formats/sog/parts.ts';
import { baseName, extensionOf, folderOf } from '../../formats/source.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import type { CleanCopy } from './clean-copy.ts';
import { removeLocalPaths } from './local-paths.ts';
import { SOG_PARTS_FOLDER } from './sog-parts.ts';

async function cleanFile({ path, blob }: SourceFile, copy: CleanCopy): Promise<Blob> {
  if (extensionOf(path) === 'webp') return (await copy.picture(blob)) ?? blob;
  const json = await readJson(blob).catch(() => undefined);
  const hadPaths = removeLocalPaths(json);
  return hadPaths ? copy.noting('local paths', blob, new Blob([JSON.stringify(json)])) : blob;
}

/** A SOG as a folder, with or without parts and levels. Its files keep their places below the folder that holds them all. */
export async function cleanSog(entry: SourceFile, copy: CleanCopy): Promise<SourceFile[]> {
  const files = copy.context.files.all;
  const hasParts = partsOfLevel(entry, files).length > 1;
  const top = hasParts ? folderOf(folderOf(entry.path)) : folderOf(entry.path);
  const below = (path: string): string =>
    top === '' ? path : path.startsWith(`${top}/`) ? path.slice(top.length + 1) : baseName(path);
  const moved = (path: string): string => (hasParts ? `${SOG_PARTS_FOLDER}/${below(path)}` : below(path));
  const cleaned: SourceFile[] = [];
  for (const file of new Set([entry, ...files]))
    cleaned.push({ path: moved(file.path), blob: await cleanFile(file, copy) });
  return cleaned;
}
