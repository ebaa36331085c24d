import { is3mf } from '../../formats/3mf/package.ts';
import { refuse } from '../../formats/format-error.ts';
import { MAX_ZIP_DEPTH } from '../../formats/limits.ts';
import { sniff, type Format } from '../../formats/sniff.ts';
import type { AssetFiles, SourceFile } from '../../formats/source.ts';
import { listZip } from '../../formats/zip/directory.ts';
import { unzipAll } from '../../formats/zip/unzip.ts';
import { groupFiles, isClutter } from '../group-files.ts';

/** One file that a reader takes, with its side files. */
export interface ModelFile {
  readonly format: Exclude<Format, 'zip'> | '3mf' | 'picture' | 'panorama' | 'other';
  readonly entry: SourceFile;
  readonly files: readonly SourceFile[];
}

export interface Unpacked {
  /** In the order in which they are read, which is also the order that masks count splats in. */
  readonly models: readonly ModelFile[];
  /** How many files there are, needed or not, once every zip is unpacked. */
  readonly fileCount: number;
  readonly isZip: boolean;
}

/** The model files of an asset. A zip may hold several, also in further zips. */
export async function unpack({ entry: path, files }: Omit<AssetFiles, 'name'>, depth = 0): Promise<Unpacked> {
  const entry = files.find((file) => file.path === path) ?? refuse('its main file is missing');
  const single = (format: ModelFile['format']): Unpacked => ({
    models: [{ format, entry, files }],
    fileCount: files.length,
    isZip: false,
  });
  const sniffed = await sniff(entry);
  if (sniffed.kind !== 'model')
    return single(sniffed.isPanorama ? 'panorama' : sniffed.isPicture ? 'picture' : 'other');
  if (sniffed.format !== 'zip') return single(sniffed.format);
  if (depth >= MAX_ZIP_DEPTH) refuse(`it holds zips within zips more than ${MAX_ZIP_DEPTH} deep`);

  const all = await listZip(entry.blob);
  const wanted = all.filter((each) => !isClutter(each.path));
  if (is3mf(wanted)) return single('3mf');
  const models: ModelFile[] = [];
  let fileCount = all.length;
  for (const asset of (await groupFiles(await unzipAll(entry.blob, wanted), { asOne: true })).assets) {
    const inner = await unpack(asset, depth + 1);
    models.push(...inner.models);
    fileCount += inner.fileCount - asset.files.length;
  }
  return { models, fileCount, isZip: true };
}
