/** A zipped SOG of version 2, which every reader of the format knows; or of version 3, if an opacity is above 1. */
import pLimit from 'p-limit';
import { gather, sequence, upperMedian } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import {
  logarithmicBox,
  logAreaAt,
  type Extent,
  type SogPicture,
  type SogQuantiser,
} from '../../geometry/splats/quantiser.ts';
import { shValueCount } from '../../geometry/splats/splats.ts';
import { gltfWithProvenance } from '../provenance/gltf-asset.ts';
import { pullInStrays, type Bulk } from '../splat-output/strays.ts';
import { farthestOf, warnOfCoarseness, type SplatTraits, type WriteContext } from '../splat-output/writer.ts';
import type { Team } from '../team/team.ts';
import { writeZip, type ZipInput } from '../zip/write-zip.ts';
import { LARGEST_SHARED_PALETTE } from './meta.ts';

/** Up to this many splats each keep SH of their own. */
const SMALL_PALETTE = 256;
/** The encoder needs about 30 bytes for each texel that it works on. */
const TEXELS_AT_ONCE = 2 ** 26;
/** Fewer splats are written before workers would have started. */
const FEWEST_FOR_A_TEAM = 20_000;

/** A worker for each picture, and one for the codebooks. They get ready while the splats are gathered. */
export function hireForSog(team: Team, count: number, { shDegree }: SplatTraits): Team {
  if (count < FEWEST_FOR_A_TEAM) return team.hire(1);
  const pictures = shDegree > 0 ? 7 : 5;
  const hired = team.hire(pictures + 1);
  for (let i = 0; i < Math.min(pictures, hired.size); i++) hired.run('warmWebp', undefined).catch(() => undefined);
  return hired;
}

/** The splats' extent once any strays have been moved. */
async function settlePositions(splats: SogQuantiser, context: Pick<WriteContext, 'warn'>): Promise<Extent> {
  const stepFor = (box: bounds.Bounds, { center }: Bulk): number =>
    Math.max(...bounds.size(logarithmicBox(box)).map((side, axis) => (side / 65535) * (1 + Math.abs(center[axis]))));
  const extent = await pullInStrays(splats, stepFor, context);
  // The steps are fine enough, but readers on a GPU undo the logarithm in single precision.
  const farthest = farthestOf(logarithmicBox(extent.box));
  warnOfCoarseness(extent.box, context, Math.exp(farthest) * farthest * 2 ** -23);
  return extent;
}

/** Only the rows that some splat uses. The others describe splats that were deleted. */
async function usedPalette(
  splats: SogQuantiser,
  width: number,
  most: number,
  onProgress: (share: number) => void,
): Promise<{ rows: Float32Array; uses: Float64Array; placeOfRow: Uint32Array<ArrayBuffer> }> {
  const palette = await splats.palette(Math.min(LARGEST_SHARED_PALETTE, Math.max(SMALL_PALETTE, most)), onProgress);
  const { totals } = await splats.histogram('labels');
  const used = sequence(palette.length / width).filter((row) => totals[row] > 0);
  const placeOfRow = new Uint32Array(palette.length / width);
  used.forEach((row, place) => (placeOfRow[row] = place));
  return { rows: gather(palette, width, used), uses: gather(totals, 1, used), placeOfRow };
}

/** A SOG's pictures, and then its `meta.json`. Each picture is compressed while the next is worked out. */
export async function sogFiles(
  splats: SogQuantiser,
  traits: SplatTraits,
  context: Omit<WriteContext, 'spool'>,
  paletteRows: number = 2 ** Math.floor(Math.log2(splats.count)),
): Promise<ZipInput[]> {
  const [{ count, mostOpacity }, { team }, width] = [splats, context, shValueCount(traits.shDegree)];
  const { box: plainBox, sample } = await settlePositions(splats, context);
  splats.arrange(plainBox);

  const files: Promise<ZipInput>[] = [];
  const shares = { palette: 0, pictures: 0 };
  const advance = (more: Partial<typeof shares>): void => {
    Object.assign(shares, more);
    context.progress(width > 0 ? (shares.palette + shares.pictures / 7) / 2 : shares.pictures / 5);
  };
  const add = (path: string, encoding: Promise<Omit<ZipInput, 'path' | 'blob'> & { bytes: BlobPart }>): void => {
    const file = encoding.then(({ bytes, crc32 }) => {
      advance({ pictures: shares.pictures + 1 });
      return { path, blob: new Blob([bytes]), crc32 };
    });
    // Its failure is thrown when all are awaited.
    file.catch(() => undefined);
    files.push(file);
  };
  const inTurn = pLimit(Math.ceil(TEXELS_AT_ONCE / count));
  const addPicture = async (
    path: string,
    picture: SogPicture,
    codeOfBin?: Uint32Array<ArrayBuffer>,
  ): Promise<string> => {
    const texels = await splats.texels(picture, codeOfBin);
    add(
      path,
      inTurn(() => team.run('splatPicture', texels)),
    );
    return path;
  };

  const means = [await addPicture('means_l.webp', 'lowSteps'), await addPicture('means_u.webp', 'highSteps')];
  const logAreas = Array.from({ length: sample.logScales.length / 3 }, (_, i) => logAreaAt(sample.logScales, i));
  splats.weigh(upperMedian(logAreas));
  const addCoded = async (path: string, column: 'colors' | 'scales'): Promise<object> => {
    const exact = splats.exactCodebook(column);
    if (exact) return { codebook: exact, files: [await addPicture(path, column)] };
    const { entries, codeOfBin } = await team.run('codebook', await splats.histogram(column));
    return { codebook: entries, files: [await addPicture(path, column, codeOfBin)] };
  };
  const [sh0, scales, quats] = await Promise.all([
    addCoded('sh0.webp', 'colors'),
    addCoded('scales.webp', 'scales'),
    addPicture('quats.webp', 'rotations'),
  ]);
  const box = logarithmicBox(plainBox);
  const meta: Record<string, unknown> = {
    version: mostOpacity > 1 ? 3 : 2,
    asset: { generator: 'Tessera' },
    count,
    model: traits.antialiased ? 'antialiased' : undefined,
    opacity: mostOpacity > 1 ? { max: mostOpacity } : undefined,
    means: { mins: box.min, maxs: box.max, files: means },
    scales,
    quats: { files: [quats] },
    sh0,
  };
  if (width > 0) {
    const { placeOfRow, ...palette } = await usedPalette(splats, width, paletteRows, (share) =>
      advance({ palette: share }),
    );
    const [rows, encoding] = [palette.uses.length, team.run('palettePicture', palette)];
    add('shN_centroids.webp', encoding);
    const names = ['shN_centroids.webp', await addPicture('shN_labels.webp', 'labels', placeOfRow)];
    meta.shN = { count: rows, bands: traits.shDegree, codebook: (await encoding).codebook, files: names };
  }
  const description = new Blob([JSON.stringify(gltfWithProvenance(meta, { credits: context.credits ?? [] }))]);
  // Sorted, since they arrive in any order.
  const pictures = (await Promise.all(files)).sort((a, b) => (a.path < b.path ? -1 : 1));
  return [...pictures, { path: 'meta.json', blob: description }];
}

/** `context.team` is the one from `hireForSog`. */
export async function writeSog(splats: SogQuantiser, traits: SplatTraits, context: WriteContext): Promise<Blob> {
  return new Blob([await writeZip(await sogFiles(splats, traits, context))], { type: 'application/octet-stream' });
}
