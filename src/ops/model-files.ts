/** The walk over an asset's model files. A zip may hold several, also in further zips. */
import { is3mf } from '../formats/3mf/package.ts';
import { FileIndex } from '../formats/file-index.ts';
import { naming, quote, refuse } from '../formats/format-error.ts';
import type { FormatName } from '../formats/formats.ts';
import { withoutLfsPointers } from '../formats/lfs-pointer.ts';
import { checkInflation, MAX_ZIP_DEPTH, maxInflatedBytes } from '../formats/limits.ts';
import { SILENT, stepOf, type ReadContext } from '../formats/reader.ts';
import { sniff } from '../formats/sniff.ts';
import type { AssetFiles } from '../formats/source.ts';
import { listZip } from '../formats/zip/directory.ts';
import { unzip } from '../formats/zip/unzip.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';
import { groupFiles, isClutter } from './group-files.ts';

/** One file that a reader takes, with its side files. */
export interface ModelFile {
  readonly format: FormatName | 'panorama';
  readonly entry: SourceFile;
  readonly files: readonly SourceFile[];
}

export interface Unpacked<Result = ModelFile> {
  /** In the order in which they are read, which is also the order that masks count splats in. */
  readonly models: readonly Result[];
  /** How many files there are, needed or not, once every zip is unpacked. */
  readonly fileCount: number;
  readonly isZip: boolean;
}

/** It is called while the file is still named in any error. */
type Visitor<Result> = (model: ModelFile, context: ReadContext) => Promise<Result>;

/** Zips within zips draw on the allowance of the outermost one. */
interface Nesting {
  readonly depth: number;
  readonly allowance: { readonly limit: number; used: number };
}

/** Returns undefined for a 3MF, which is one model. */
async function visitZip<Result>(
  zip: Blob,
  context: ReadContext,
  visit: Visitor<Result>,
  outer?: Nesting,
): Promise<Unpacked<Result> | undefined> {
  const depth = (outer?.depth ?? 0) + 1;
  if (depth > MAX_ZIP_DEPTH) refuse(`it holds zips within zips more than ${MAX_ZIP_DEPTH} deep`);
  const all = await listZip(zip);
  const entries = all.filter(({ path }) => !isClutter(path));
  const allowance = outer?.allowance ?? { limit: maxInflatedBytes(zip.size), used: 0 };
  for (const { bytes } of entries) allowance.used += bytes;
  checkInflation(allowance.used, allowance.limit);
  if (is3mf(entries)) return undefined;

  const unzipShare = entries.some(({ bytes, packedBytes }) => bytes > packedBytes) ? 0.3 : 0;
  const unzipped = await unzip(zip, entries, stepOf(context, 0, unzipShare));
  const { assets, refused } = await groupFiles(unzipped, { asOne: true });
  if (assets.length === 0) refuse(`it holds no model that opens${refused[0] ? ` (${refused[0].message})` : ''}`);
  for (const { message } of refused) context.warn(`${message}.`);
  const models: Result[] = [];
  let fileCount = all.length;
  const share = (1 - unzipShare) / assets.length;
  for (const [i, asset] of assets.entries()) {
    const step = stepOf(context, unzipShare + i * share, unzipShare + (i + 1) * share);
    const inner = await visitModelFiles(asset, step, visit, { depth, allowance });
    models.push(...inner.models);
    fileCount += inner.fileCount - asset.files.length;
  }
  return { models, fileCount, isZip: true };
}

export function visitModelFiles<Result>(
  asset: AssetFiles,
  outer: ReadContext,
  visit: Visitor<Result>,
  nesting?: Nesting,
): Promise<Unpacked<Result>> {
  const visitAll = async (files: readonly SourceFile[]): Promise<Unpacked<Result>> => {
    const entry = asset.files.find(({ path }) => path === asset.entry) ?? refuse(`${quote(asset.entry)} is missing`);
    if (entry.blob.size === 0) refuse('it is empty');
    const context = { ...outer, files: new FileIndex(files) };
    const single = async (format: ModelFile['format']): Promise<Unpacked<Result>> => ({
      models: [await visit({ format, entry, files }, context)],
      fileCount: asset.files.length,
      isZip: false,
    });
    const sniffed = await sniff(entry);
    if (sniffed.kind !== 'model')
      return single(sniffed.isPanorama ? 'panorama' : sniffed.isPicture ? 'picture' : refuse(sniffed.reason));
    if (sniffed.format !== 'zip') return single(sniffed.format);
    return (await visitZip(entry.blob, context, visit, nesting)) ?? single('3mf');
  };
  return naming(asset.name, () => withoutLfsPointers(asset, (message) => outer.warn(message), visitAll));
}

/** The model files of an asset, unread. */
export const unpack = (asset: AssetFiles): Promise<Unpacked> => visitModelFiles(asset, SILENT, async (model) => model);
