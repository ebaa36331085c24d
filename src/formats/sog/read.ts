/** PlayCanvas's SOG: splats as the texels of WebP pictures, described by a `meta.json`. */
import { shValueCount, type ShDegree, type SplatBlock, type SplatStream } from '../../geometry/splats/splats.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { readJson } from '../bytes/json.ts';
import { readBytes } from '../bytes/read.ts';
import { naming, quote, refuse } from '../format-error.ts';
import { checkCount, checkInflation, formatCount, MAX_SPLATS, maxInflatedBytes } from '../limits.ts';
import { provenanceOfGltf } from '../provenance/gltf-asset.ts';
import { stepOf, type Contents, type ReadContext } from '../reader.ts';
import { inBlocks, keptShDegree, splatContents } from '../splat-blocks.ts';
import { ALONE, type Team } from '../team/team.ts';
import { blockDecoder, hasCores, shTable } from './decode.ts';
import { finestLevel } from './levels.ts';
import {
  LARGEST_SHARED_PALETTE,
  PALETTE_ENTRIES_PER_ROW,
  readSogMeta,
  sogSplatCount,
  sogTextureNames,
  type SogMeta,
} from './meta.ts';
import { partsOfLevel } from './parts.ts';
import { webpSize } from './webp-size.ts';

const TEXTURES_PER_PART = 5;
/** Fewer splats are decoded before workers would have started. */
const FEWEST_FOR_A_TEAM = 2 ** 20;

interface Texture {
  readonly width: number;
  readonly height: number;
  decode(): Promise<Uint8Array>;
}

function sideFile(from: SourceFile, path: string, context: ReadContext): SourceFile {
  return context.files.find(from, { path }) ?? refuse(`${quote(path)} is missing; open the whole folder`);
}

/** Checks all that the headers can tell, so that nothing is decoded for a scene that will be refused. */
async function findTextures(
  file: SourceFile,
  meta: SogMeta,
  context: ReadContext,
  team: Team,
): Promise<Map<string, Texture>> {
  const textures = new Map<string, Texture>();
  let [packedBytes, inflatedBytes] = [0, 0];
  const named = [...new Set(sogTextureNames(meta))].map((name) => ({ name, blob: sideFile(file, name, context).blob }));
  const heads = await Promise.all(named.map(({ blob }) => readBytes(blob, 0, 32)));
  for (const [i, { name, blob }] of named.entries()) {
    const size = webpSize(heads[i]) ?? refuse(`${quote(name)} is not a WebP picture`);
    const decode = async (): Promise<Uint8Array> =>
      (await team.run('decodeWebp', await readBytes(blob))) ?? refuse(`${quote(name)} is damaged or cut off`);
    textures.set(name, { ...size, decode });
    packedBytes += blob.size;
    inflatedBytes += 4 * size.width * size.height;
  }
  checkInflation(inflatedBytes, maxInflatedBytes(packedBytes));
  return textures;
}

interface Palette {
  readonly shDegree: ShDegree;
  readonly rows: number;
  readonly values: Float32Array;
}

async function readPalette(meta: SogMeta, centroids: Texture, context: ReadContext): Promise<Palette> {
  // Early files do not state their bands, but the width always tells.
  const coefficients = centroids.width / PALETTE_ENTRIES_PER_ROW;
  const shDegree = keptShDegree(3 * coefficients, context);
  const stated = meta.version === 1 ? undefined : meta.shN?.count;
  const rows = Math.min(stated ?? Infinity, centroids.height * PALETTE_ENTRIES_PER_ROW);
  const [texels, table, kept] = [await centroids.decode(), shTable(meta), shValueCount(shDegree) / 3];
  const values = new Float32Array(3 * kept * rows);
  for (let row = 0, to = 0; row < rows; row++) {
    for (let from = 4 * row * coefficients, end = from + 4 * kept; from < end; from += 4) {
      values[to++] = table[texels[from]];
      values[to++] = table[texels[from + 1]];
      values[to++] = table[texels[from + 2]];
    }
  }
  return { shDegree, rows, values };
}

function decodeSh(texels: Uint8Array, meta: SogMeta, palette: Palette): Pick<SplatBlock, 'sh' | 'shLabels'> {
  const labels = new Uint32Array(texels.length / 4);
  const thirdByte = meta.version === 3 ? 0xff : 0;
  for (let i = 0; i < labels.length; i++) {
    labels[i] = texels[4 * i] | (texels[4 * i + 1] << 8) | ((texels[4 * i + 2] & thirdByte) << 16);
    if (labels[i] >= palette.rows) refuse(`a splat uses entry ${labels[i]} of a palette of ${palette.rows}`);
  }
  if (palette.rows <= LARGEST_SHARED_PALETTE) return { shLabels: new Uint16Array(labels) };
  const width = shValueCount(palette.shDegree);
  const sh = new Float32Array(width * labels.length);
  labels.forEach((label, i) => sh.set(palette.values.subarray(label * width, (label + 1) * width), i * width));
  return { sh };
}

async function readStream(file: SourceFile, context: ReadContext, hired?: Team): Promise<SplatStream> {
  const meta = await readSogMeta(file.blob);
  const count = sogSplatCount(meta);
  checkCount(count, MAX_SPLATS, 'splats');
  const team = hired ?? (context.team ?? ALONE).hire(count >= FEWEST_FOR_A_TEAM ? TEXTURES_PER_PART : 1);
  const textures = await findTextures(file, meta, context, team);
  const perSplat = [
    meta.means.files[0],
    meta.means.files[1],
    meta.scales.files[0],
    meta.quats.files[0],
    meta.sh0.files[0],
  ];
  if (meta.shN) perSplat.push(meta.shN.files[1]);
  for (const name of perSplat) {
    const { width, height } = textures.get(name)!;
    if (width * height < count) {
      refuse(`it promises ${formatCount(count)} splats, but ${quote(name)} holds ${formatCount(width * height)}`);
    }
  }

  let decoded = 0;
  const decode = async (name: string): Promise<Uint8Array> => {
    const texels = await textures.get(name)!.decode();
    context.progress((0.4 * ++decoded) / perSplat.length);
    return texels;
  };
  const [meansLow, meansHigh, scales, quats, sh0, labels] = await Promise.all(perSplat.map(decode));
  const palette = meta.shN ? await readPalette(meta, textures.get(meta.shN.files[0])!, context) : undefined;
  const decodeBlock = blockDecoder(meta, { meansLow, meansHigh, scales, quats, sh0 });
  return {
    count,
    shDegree: palette?.shDegree ?? 0,
    antialiased: meta.version !== 1 && meta.model === 'antialiased',
    hasCores: hasCores(meta, sh0, count),
    shPalette: palette && palette.rows <= LARGEST_SHARED_PALETTE ? palette.values : undefined,
    blocks: inBlocks(count, stepOf(context, 0.4, 1), (first, length) => ({
      ...decodeBlock(first, length),
      ...(palette && decodeSh(labels.subarray(4 * first, 4 * (first + length)), meta, palette)),
    })),
  };
}

/** The parts of a scene stay apart, since each has a palette of its own. */
function readParts(parts: readonly SourceFile[], context: ReadContext): Contents {
  const team = (context.team ?? ALONE).hire(parts.length > 1 ? TEXTURES_PER_PART * parts.length : 1);
  async function* streams(): AsyncGenerator<SplatStream> {
    const reading: Promise<SplatStream>[] = [];
    for (const [i, part] of parts.entries()) {
      const step = stepOf(context, i / parts.length, (i + 1) / parts.length);
      const stream = naming(part.path, () => readStream(part, step, parts.length > 1 ? team : undefined));
      // Its failure is thrown in its turn.
      stream.catch(() => undefined);
      if (reading.push(stream) * TEXTURES_PER_PART >= 2 * team.size) yield reading.shift()!;
    }
    while (reading.length > 0) yield reading.shift()!;
  }
  return { splats: streams(), upAxis: '-y' };
}

export async function readSog(file: SourceFile, context: ReadContext): Promise<Contents> {
  const parts = partsOfLevel(file, context.files.all);
  const contents = parts.length > 1 ? readParts(parts, context) : splatContents(await readStream(file, context));
  return { ...contents, provenance: provenanceOfGltf(await readJson(file.blob)) };
}

export async function readSogLevels(file: SourceFile, context: ReadContext): Promise<Contents> {
  return readParts(await finestLevel(file, context), context);
}
