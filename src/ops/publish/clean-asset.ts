import { formatOf, type FormatName, type FORMATS } from '../../formats/formats.ts';
import { naming, refuse } from '../../formats/format-error.ts';
import { baseName, type AssetFiles } from '../../formats/source.ts';
import { writeZip } from '../../formats/zip/write-zip.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { unpack, type ModelFile } from '../model-files.ts';
import { replacementsOf } from '../open.ts';
import { isReplacement } from '../replaced-images.ts';
import { drawnAsGlb } from './as-drawn.ts';
import { clean3mf } from './clean-3mf.ts';
import { CleanCopy, type CleanAsset, type Omission } from './clean-copy.ts';
import { cleanGltf } from './clean-gltf.ts';
import { cleanHair, cleanPanorama, cleanPly, cleanStl } from './clean-headers.ts';
import { cleanObj } from './clean-obj.ts';
import { cleanSog } from './clean-sog.ts';

/** Gives the copy's files, the entry first. */
type Cleaner = (entry: SourceFile, copy: CleanCopy) => Promise<SourceFile[]>;

const withSideFiles =
  (clean: (entry: SourceFile, copy: CleanCopy) => Promise<Blob>): Cleaner =>
  async (entry, copy) => [{ path: baseName(entry.path), blob: await clean(entry, copy) }, ...copy.sideFiles];

/** For the formats that hold nothing but numbers. */
const asItIs = withSideFiles(async ({ blob }) => blob);

/** An exchange file names people and folders all over, and holds much that is never drawn, such as a part's dimensions. */
const asDrawn: Cleaner = (entry, copy) => {
  copy.omissions.add('undrawn parts');
  return drawnAsGlb(entry, copy);
};

/** A survey file may hold photographs, serial numbers, the time of each point, withheld points and further columns. */
const asPoints: Cleaner = (entry, copy) => {
  copy.omissions.add('survey records');
  return drawnAsGlb(entry, copy);
};

type Cleaned = {
  [Name in FormatName]: (typeof FORMATS)[Name]['sharedAs'] extends 'cleaned' ? Name : never;
}[FormatName];

const CLEANERS: Record<Cleaned | 'panorama', Cleaner> = {
  ply: withSideFiles(cleanPly),
  sog: cleanSog,
  'sog-levels': cleanSog,
  gltf: cleanGltf,
  // An OBJ's textures may be made of several pictures each, and only the model knows which of them a filter has replaced.
  obj: (entry, copy) => (copy.replacements.length > 0 ? drawnAsGlb : withSideFiles(cleanObj))(entry, copy),
  stl: withSideFiles(cleanStl),
  '3mf': withSideFiles(clean3mf),
  hair: withSideFiles(cleanHair),
  picture: withSideFiles(async ({ blob }, copy) => (await copy.picture(blob)) ?? refuse('it is not a picture')),
  panorama: withSideFiles(cleanPanorama),
};

function cleanerOf(format: ModelFile['format']): Cleaner {
  const sharedAs = format === 'panorama' ? 'cleaned' : formatOf(format).sharedAs;
  return { 'it is': asItIs, drawn: asDrawn, points: asPoints, cleaned: CLEANERS[format as Cleaned] }[sharedAs];
}

/** One zip of several models, which opens them in this order. */
export function zipOfModels(models: readonly (readonly SourceFile[])[], deflate: boolean): Promise<Blob> {
  const files = models.flatMap((model, index) =>
    model.map(({ path, blob }) => ({ path: models.length > 1 ? `${index}/${path}` : path, blob })),
  );
  return writeZip(files, { deflate });
}

export const cleanModel = async (
  { format, entry, files }: ModelFile,
  asset: AssetFiles,
  omissions: Set<Omission>,
  clean = cleanerOf(format),
): Promise<SourceFile[]> => clean(entry, new CleanCopy(files, await replacementsOf(asset), omissions, asset.options));

/**
 * A copy of an asset for someone else. It opens as the same model, with its splats in the same order, but holds only what
 * that takes. A file with nothing to remove keeps its very bytes.
 */
export function cleanAsset(asset: AssetFiles): Promise<CleanAsset> {
  return naming(asset.name, async () => {
    const omissions = new Set<Omission>();
    const { models, fileCount, isZip } = await unpack({
      ...asset,
      files: asset.files.filter((file) => !isReplacement(file)),
    });
    const entry = asset.files.find(({ path }) => path === asset.entry)!;
    if (models.length > 1 && models.every(({ format }) => cleanerOf(format) === asDrawn)) {
      // One GLB of them all, since a GLB of each would forget the units by which they are joined.
      const files = await cleanModel({ ...models[0], entry, files: [entry] }, asset, omissions);
      return { files, omissions: [...omissions] };
    }
    const cleaned: SourceFile[][] = [];
    for (const model of models) cleaned.push(await cleanModel(model, asset, omissions));
    const pathOf = new Map(asset.files.map(({ path, blob }) => [blob, path]));
    const finished = (files: readonly SourceFile[]): CleanAsset => ({
      files: files.map((file) => ({ ...file, sameAs: pathOf.get(file.blob) })),
      omissions: [...omissions],
    });
    if (!isZip) return finished(cleaned[0]);

    const needed = new Set(models.flatMap(({ files }) => files)).size;
    const isShorter = cleaned.some((files, index) => files.length < models[index].files.length);
    if (needed < fileCount || (isShorter && omissions.size === 0)) omissions.add('unrelated files');
    const original = entry.blob;
    const bytes = cleaned.flat().reduce((sum, { blob }) => sum + blob.size, 0);
    // One folder around everything is usual, and bears the zip's own name. Further ones may be the author's.
    const isFlat = models.every(({ entry }) => entry.path.split('/').length <= 2);
    const unpacked = new Set(models.flatMap(({ files }) => files.map(({ blob }) => blob)));
    const isSame = isFlat && omissions.size === 0 && cleaned.flat().every(({ blob }) => unpacked.has(blob));
    const blob = isSame ? original : await zipOfModels(cleaned, bytes > original.size);
    return finished([{ path: baseName(asset.entry), blob }]);
  });
}
