/** A zipped SOG of version 2, which every reader of the format knows; or of version 3, if an opacity is above 1. */
import { gather, sequence } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import { shValueCount } from '../../geometry/splats/splats.ts';
import type { Bytes } from '../bytes/read.ts';
import { gltfWithProvenance } from '../provenance/gltf-asset.ts';
import { spatialOrder } from '../splat-output/spatial-order.ts';
import { bulkOfAll, pullInStrays } from '../splat-output/strays.ts';
import { collectTable, type SplatTable } from '../splat-output/table.ts';
import {
  farthestOf,
  packSmallestThree,
  quantized,
  warnOfCoarseness,
  type SplatRun,
  type WriteContext,
} from '../splat-output/writer.ts';
import { writeZip } from '../zip/write-zip.ts';
import { cluster, type Clusters } from './cluster.ts';
import { fitCodebook } from './codebook.ts';
import { FIRST_TAG, OPAQUE_BYTE } from './decode.ts';
import { encodeSplatTexels, encodeWebp } from './encode-webp.ts';
import { LARGEST_SHARED_PALETTE, PALETTE_ENTRIES_PER_ROW } from './read.ts';

type Table = SplatTable<Float32Array | Uint16Array>;

const OPAQUE = 255;
const NEIGHBOURS = 4;
/** Up to this many splats each keep SH of their own. */
const SMALL_PALETTE = 256;

const texel = (red: number, green: number, blue: number, alpha = OPAQUE): number =>
  red | (green << 8) | (blue << 16) | (alpha << 24);
const tripleAt = (bytes: Uint8Array, index: number, alpha?: number): number =>
  texel(bytes[3 * index], bytes[3 * index + 1], bytes[3 * index + 2], alpha);

/**
 * How much each splat's errors show: by its opacity and its face's size. Large splats tend to lie far away, so size
 * counts by its root, and only within some steps of the middle one.
 */
function prominence({ count, logScales, opacities }: Table): Float32Array {
  const logAreas = new Float32Array(count).map((_, i) => {
    const [a, b, c] = [logScales[3 * i], logScales[3 * i + 1], logScales[3 * i + 2]];
    return a + b + c - Math.min(a, b, c);
  });
  const stride = Math.ceil(count / 4096);
  const sample = logAreas.filter((_, i) => i % stride === 0).sort();
  const middle = sample[sample.length >> 1];
  return logAreas.map((area, i) => (opacities[i] + 0.004) * Math.exp(Math.max(-4, Math.min(4, (area - middle) / 2))));
}

const logarithmOf = (value: number): number => (value < 0 ? -Math.log1p(-value) : Math.log1p(value));

function logarithmicBox(box: bounds.Bounds): bounds.Bounds {
  const [min, max] = [box.min, box.max].map(([x, y, z]) => [logarithmOf(x), logarithmOf(y), logarithmOf(z)] as const);
  return { min, max };
}

/** Positions as 16 bits each, between the bounds of sign(x) log(1 + |x|). It may move strays, and change their sizes. */
function encodePositions(table: Table, context: WriteContext): { box: bounds.Bounds; steps: Uint16Array } {
  const { positions } = table;
  const bulk = bulkOfAll(table);
  const stepFor = (each: bounds.Bounds): number =>
    Math.max(
      ...bounds.size(logarithmicBox(each)).map((side, axis) => (side / 65535) * (1 + Math.abs(bulk.center[axis]))),
    );
  const plainBox = pullInStrays(table, bulk, stepFor, context);
  const box = logarithmicBox(plainBox);
  const steps = new Uint16Array(positions.length);
  bounds.size(box).forEach((side, axis) => {
    const [low, factor] = [box.min[axis], 65535 / (side || 1)];
    for (let i = axis; i < steps.length; i += 3)
      steps[i] = quantized((logarithmOf(positions[i]) - low) * factor, 65535);
  });
  // The steps are fine enough, but readers on a GPU undo the logarithm in single precision.
  warnOfCoarseness(plainBox, context, Math.exp(farthestOf(box)) * farthestOf(box) * 2 ** -23);
  return { box, steps };
}

function smallestThreeTexel(rotations: Float32Array, splat: number): number {
  const word = packSmallestThree(rotations, splat, 8);
  return texel((word >> 16) & 255, (word >> 8) & 255, word & 255, FIRST_TAG + (word >> 24));
}

/** The axis of rotation, scaled so that unit length is half a turn. */
function axisAngleTexel(rotations: Float32Array, splat: number): number {
  const [w, x, y, z] = rotations.subarray(4 * splat, 4 * splat + 4);
  const sine = Math.sqrt(x * x + y * y + z * z);
  const factor = ((w < 0 ? -127 : 127) * Math.atan2(sine, Math.abs(w))) / (Math.PI / 2) / (sine || 1);
  return texel(quantized(128 + factor * x, 255), quantized(128 + factor * y, 255), quantized(128 + factor * z, 255));
}

/** Only the rows that some splat uses. The others describe splats that were deleted. */
function usedRows(palette: Float32Array, width: number, labels: Table['extra']): Clusters {
  const isUsed = new Uint8Array(palette.length / width);
  for (let i = 0; i < labels.length; i++) isUsed[labels[i]] = 1;
  const rows = sequence(isUsed.length).filter((row) => isUsed[row]);
  const placeOfRow = new Uint32Array(isUsed.length);
  rows.forEach((row, place) => (placeOfRow[row] = place));
  return { centroids: gather(palette, width, rows), labels: gather(placeOfRow, 1, labels) };
}

function paletteOf(
  run: SplatRun,
  { count, extra }: Table,
  weights: Float32Array,
  onProgress: (share: number) => void,
): Clusters {
  const width = shValueCount(run.shDegree);
  if (run.shPalette) return usedRows(run.shPalette, width, extra);
  const most = Math.min(LARGEST_SHARED_PALETTE, Math.max(SMALL_PALETTE, 2 ** Math.floor(Math.log2(count))));
  return cluster({ rows: extra as Float32Array, width, weights }, most, onProgress);
}

async function encodeCentroids(
  { centroids, labels }: Clusters,
  weights: Float32Array,
  width: number,
): Promise<{ codebook: number[]; picture: Bytes }> {
  const uses = new Float64Array(centroids.length / width).fill(1e-6);
  labels.forEach((label, splat) => (uses[label] += weights[splat]));
  const { entries, bytes } = fitCodebook(centroids, (i) => uses[Math.floor(i / width)]);
  const columns = (PALETTE_ENTRIES_PER_ROW * width) / 3;
  const texels = new Uint32Array(columns * Math.ceil(uses.length / PALETTE_ENTRIES_PER_ROW));
  for (let i = 0; 3 * i < bytes.length; i++) texels[i] = tripleAt(bytes, i);
  return { codebook: entries, picture: await encodeWebp(new Uint8Array(texels.buffer), columns) };
}

export async function writeSog(run: SplatRun, context: WriteContext): Promise<Blob> {
  const table: Table = await collectTable(run, ({ sh, shLabels }) => (run.shPalette ? shLabels! : sh!));
  const { count, logScales, rotations, opacities } = table;
  const { box, steps } = encodePositions(table, context);
  const mostOpacity = run.hasCores ? opacities.reduce((most, opacity) => Math.max(most, opacity)) : 1;
  const hasCores = mostOpacity > 1;
  const order = spatialOrder(table.positions, NEIGHBOURS, (share) => context.progress(0.15 * share));
  const files: Record<string, Bytes> = {};
  const picture = async (name: string, texelOf: (splat: number) => number): Promise<string> => {
    context.progress(0.5 + Object.keys(files).length / 14);
    files[`${name}.webp`] = await encodeSplatTexels(order, texelOf);
    return `${name}.webp`;
  };

  const weights = prominence(table);
  const width = shValueCount(run.shDegree);
  const palette = width > 0 && paletteOf(run, table, weights, (share) => context.progress(0.15 + 0.35 * share));
  const byteOfSteps = (shift: number) => (splat: number) =>
    texel(
      (steps[3 * splat] >> shift) & 255,
      (steps[3 * splat + 1] >> shift) & 255,
      (steps[3 * splat + 2] >> shift) & 255,
    );
  const colors = fitCodebook(table.dc, (i) => weights[Math.floor(i / 3)]);
  // The thickness of a flat splat hardly shows.
  const scales = fitCodebook(logScales, (i) => {
    const first = i - (i % 3);
    const largest = Math.max(logScales[first], logScales[first + 1], logScales[first + 2]);
    return weights[first / 3] * (0.002 + Math.exp(logScales[i] - largest));
  });
  const rotationTexel = (splat: number): number => (hasCores ? axisAngleTexel : smallestThreeTexel)(rotations, splat);
  const colorTexel = (splat: number): number =>
    tripleAt(
      colors.bytes,
      splat,
      quantized(hasCores ? OPAQUE_BYTE * Math.sqrt(opacities[splat]) : 255 * opacities[splat], 255),
    );
  const meta: Record<string, unknown> = {
    version: hasCores ? 3 : 2,
    asset: { generator: 'Tessera' },
    count,
    model: run.antialiased ? 'antialiased' : undefined,
    opacity: hasCores ? { max: mostOpacity } : undefined,
    means: {
      mins: box.min,
      maxs: box.max,
      files: [await picture('means_l', byteOfSteps(0)), await picture('means_u', byteOfSteps(8))],
    },
    scales: { codebook: scales.entries, files: [await picture('scales', (splat) => tripleAt(scales.bytes, splat))] },
    quats: { files: [await picture('quats', rotationTexel)] },
    sh0: { codebook: colors.entries, files: [await picture('sh0', colorTexel)] },
  };
  if (palette) {
    const { centroids, labels } = palette;
    const labelsName = await picture('shN_labels', (splat) => texel(labels[splat] & 255, labels[splat] >> 8, 0));
    const { codebook, picture: rows } = await encodeCentroids(palette, weights, width);
    files['shN_centroids.webp'] = rows;
    meta.shN = {
      count: centroids.length / width,
      bands: run.shDegree,
      codebook,
      files: ['shN_centroids.webp', labelsName],
    };
  }
  const description = JSON.stringify(gltfWithProvenance(meta, { credits: context.credits ?? [] }));
  const entries = Object.entries({ ...files, 'meta.json': description });
  const zip = await writeZip(entries.map(([path, content]) => ({ path, blob: new Blob([content]) })));
  return new Blob([zip], { type: 'application/octet-stream' });
}
