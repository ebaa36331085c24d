/** The files of a streamed asset, and how far each has come on its way to one device. */
import type { Gpu } from '../../engine/gpu/gpu.ts';
import { unpackSog, type Scheduler, type UnpackedSog } from '../../engine/splats/unpack-sog.ts';
import { naming, quote, refuse } from '../../formats/format-error.ts';
import { formatCount } from '../../formats/limits.ts';
import { readSogPlanes, type SogPicture } from '../../formats/sog/planes.ts';
import { LARGEST_SHARED_PALETTE } from '../../formats/sog/meta.ts';
import { folderOf } from '../../formats/source.ts';
import { halvesPerRow } from '../../geometry/splats/pack-splats.ts';
import type { PlaneName } from '../../geometry/splats/sog-planes.ts';
import type { LevelFile, SplatLevels } from '../../geometry/splats/splat-levels.ts';
import type { AssetId } from '../../scene/document.ts';
import type { AssetContent } from '../../storage/assets.ts';
import { STORED_BYTES_PER_SPLAT } from './budget.ts';
import type { FetchedSog } from './side-files.ts';

/** Of a SOG without SH, where its manifest does not tell. */
const USUAL_BYTES_PER_SPLAT = 14;

export interface StreamedFile extends LevelFile {
  readonly asset: StreamedAsset;
  /** Among its asset's files. */
  readonly index: number;
  readonly downloadBytes: number;
  /** On the GPU. It is a guess until the file has been there. */
  bytes: number;
  unpacked?: UnpackedSog;
  /** Why it has been given up. */
  failure?: Error;
}

export class StreamedAsset {
  readonly id: AssetId;
  readonly levels: SplatLevels;
  readonly files: readonly StreamedFile[];
  /** Those with the coarsest level of any chunk. They stay on the GPU, so that a turn of the camera meets no hole. */
  readonly baseFiles: readonly StreamedFile[];

  constructor(id: AssetId, levels: SplatLevels, { sizes = {} }: AssetContent) {
    this.id = id;
    this.levels = levels;
    const byFolder = new Map<string, number>();
    for (const [path, size] of Object.entries(sizes))
      byFolder.set(folderOf(path), size + (byFolder.get(folderOf(path)) ?? 0));
    const paletteBytes = (count: number): number =>
      2 * halvesPerRow(levels.shDegree) * Math.min(count, LARGEST_SHARED_PALETTE);
    this.files = levels.files.map((file, index) => ({
      ...file,
      asset: this,
      index,
      downloadBytes:
        byFolder.get(folderOf(file.path)) ?? USUAL_BYTES_PER_SPLAT * file.count + paletteBytes(file.count) / 3,
      bytes: STORED_BYTES_PER_SPLAT * file.count + paletteBytes(file.count),
    }));
    const base = new Set(levels.chunks.map((chunk) => chunk.levels.at(-1)!.file));
    this.baseFiles = this.files.filter(({ index }) => base.has(index));
  }
}

/** The browser decodes the pictures on threads of its own. */
export function unpackFile(
  gpu: Gpu,
  file: StreamedFile,
  { meta, pictures }: FetchedSog,
  inTime?: Scheduler,
): Promise<UnpackedSog> {
  return naming(file.path, async () => {
    const planes = await readSogPlanes(meta, pictures);
    if (planes.count < file.count)
      refuse(`it has ${formatCount(planes.count)} splats, and the list of levels names ${formatCount(file.count)}`);
    const decoding: Promise<ImageBitmap>[] = [];
    const decode = ({ name, blob }: SogPicture): Promise<ImageBitmap> => {
      const bitmap = createImageBitmap(blob, { premultiplyAlpha: 'none', colorSpaceConversion: 'none' });
      decoding.push(bitmap);
      return bitmap.catch(() => refuse(`${quote(name)} is damaged or cut off`));
    };
    try {
      const { palette: coded } = planes;
      const [named, shPictures] = await Promise.all([
        Promise.all(Object.entries(planes.pictures).map(async ([name, picture]) => [name, await decode(picture)])),
        coded && Promise.all([decode(coded.centroids), decode(coded.labels)]),
      ]);
      const palette = coded && { ...coded, centroids: shPictures![0], labels: shPictures![1] };
      const decoded = { ...planes, pictures: Object.fromEntries(named) as Record<PlaneName, ImageBitmap>, palette };
      return await unpackSog(gpu, decoded, file.asset.levels.coreBounds, inTime);
    } finally {
      for (const bitmap of decoding)
        bitmap.then(
          (each) => each.close(),
          () => undefined,
        );
    }
  });
}
