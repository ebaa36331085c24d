/** Checks a SOG's pictures by their headers, and leaves decoding them to the browser and the GPU. */
import type { SogPlanes } from '../../geometry/splats/sog-planes.ts';
import { readBytes, viewOf } from '../bytes/read.ts';
import { quote, refuse } from '../format-error.ts';
import { checkCount, formatCount } from '../limits.ts';
import { keptShDegree } from '../splat-blocks.ts';
import { MAX_FILE_SPLATS } from './chunks.ts';
import { channelTables, shTable } from './decode.ts';
import { PALETTE_ENTRIES_PER_ROW, sogSplatCount, type SogMeta } from './meta.ts';
import { webpSize } from './webp-size.ts';

/** Writers pad a picture to a rectangle. One of more texels than this is refused before it is given memory. */
const MAX_TEXELS = 4 * MAX_FILE_SPLATS;
/** A RIFF file's first eight bytes are not counted in the length that they state. */
const RIFF_HEAD_BYTES = 8;

export interface SogPicture {
  readonly name: string;
  readonly blob: Blob;
  readonly width: number;
  readonly height: number;
}

/** `blobs` has each file that `meta` names. */
export async function readSogPlanes(meta: SogMeta, blobs: ReadonlyMap<string, Blob>): Promise<SogPlanes<SogPicture>> {
  const count = sogSplatCount(meta);
  checkCount(count, MAX_FILE_SPLATS, 'splats');
  const picture = async (name: string, leastTexels = count): Promise<SogPicture> => {
    const blob = blobs.get(name)!;
    const head = await readBytes(blob, 0, 32);
    const size = webpSize(head) ?? refuse(`${quote(name)} is not a WebP picture`);
    if (viewOf(head).getUint32(4, true) + RIFF_HEAD_BYTES > blob.size) refuse(`${quote(name)} is damaged or cut off`);
    const texels = size.width * size.height;
    if (texels < leastTexels) {
      refuse(`it promises ${formatCount(count)} splats, but ${quote(name)} holds ${formatCount(texels)}`);
    }
    checkCount(texels, MAX_TEXELS, `pixels in ${quote(name)}`);
    return { name, blob, ...size };
  };
  const { means, scales, quats, sh0, shN } = meta;
  const [[meansLow, meansHigh, ...others], shPictures] = await Promise.all([
    Promise.all(
      [means.files[0], means.files[1], scales.files[0], quats.files[0], sh0.files[0]].map((name) => picture(name)),
    ),
    shN && Promise.all([picture(shN.files[0], 0), picture(shN.files[1])]),
  ]);
  const { scales: logScales, ...tables } = channelTables(meta);
  return {
    count,
    pictures: { meansLow, meansHigh, scales: others[0], quats: others[1], sh0: others[2] },
    mins: means.mins.slice(0, 3),
    maxs: means.maxs.slice(0, 3),
    logScales,
    ...tables,
    isVersion3: meta.version === 3,
    antialiased: meta.version !== 1 && meta.model === 'antialiased',
    palette: shPictures ? paletteOf(meta, ...shPictures) : undefined,
  };
}

function paletteOf(meta: SogMeta, centroids: SogPicture, labels: SogPicture): SogPlanes<SogPicture>['palette'] {
  const coefficients = centroids.width / PALETTE_ENTRIES_PER_ROW;
  const shDegree = keptShDegree(3 * coefficients, { warn() {} });
  const stated = meta.version === 1 ? undefined : meta.shN?.count;
  const rows = Math.min(stated ?? Infinity, centroids.height * PALETTE_ENTRIES_PER_ROW);
  return { centroids, labels, rows, coefficients, shDegree, values: shTable(meta) };
}
