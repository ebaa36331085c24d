/**
 * Takes splats out of a SOG by dropping their texels. Unlike writing the SOG again, that changes no other splat, needs no
 * sorting or clustering, and treats each part of a scene by itself.
 */
import { readJson } from '../../formats/bytes/json.ts';
import { readBytes, type Bytes } from '../../formats/bytes/read.ts';
import { FileIndex } from '../../formats/file-index.ts';
import { quote, refuse } from '../../formats/format-error.ts';
import { SILENT } from '../../formats/reader.ts';
import { blockDecoder } from '../../formats/sog/decode.ts';
import { encodeSplatTexels, encodeWebp } from '../../formats/sog/encode-webp.ts';
import { finestLevel } from '../../formats/sog/levels.ts';
import {
  PALETTE_ENTRIES_PER_ROW,
  readSogMeta,
  sogSplatCount,
  sogTextureNames,
  type SogMeta,
} from '../../formats/sog/meta.ts';
import { partsOfLevel } from '../../formats/sog/parts.ts';
import { webpSize } from '../../formats/sog/webp-size.ts';
import { decodeWebp } from '../../formats/sog/webp.ts';
import type { AssetFiles } from '../../formats/source.ts';
import { inBlocks } from '../../formats/splat-blocks.ts';
import { gather } from '../../geometry/maths/arrays.ts';
import { editPiece } from '../../geometry/splats/edit-splats.ts';
import type { SplatEdits } from '../../geometry/splats/splat-edits.ts';
import type { SplatStream } from '../../geometry/splats/splats.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { unpack } from '../model-files.ts';
import { removeLocalPaths } from './local-paths.ts';

/** One SOG among those of an object. */
export interface SogPart {
  readonly description: SourceFile;
  /** In the order of `sogTextureNames`. */
  readonly textures: readonly Blob[];
  readonly count: number;
}

export interface ThinTask {
  readonly part: SogPart;
  /** Of the whole object. Its steps are all crops. */
  readonly edits: SplatEdits<Uint8Array>;
  /** How many of the object's splats come before the part's, and after them. */
  readonly before: number;
  readonly after: number;
}

const NAMES = ['means_l', 'means_u', 'scales', 'quats', 'sh0', 'shN_centroids', 'shN_labels'].map(
  (name) => `${name}.webp`,
);
const [CENTROIDS, LABELS] = [5, 6];

/** The SOGs of these assets in the order of their splats, or undefined if the assets hold anything else. */
export async function sogPartsOf(assets: readonly AssetFiles[]): Promise<SogPart[] | undefined> {
  const parts: SogPart[] = [];
  for (const asset of assets) {
    for (const { format, entry, files } of (await unpack(asset)).models) {
      if (format !== 'sog' && format !== 'sog-levels') return undefined;
      const context = { ...SILENT, files: new FileIndex(files) };
      for (const description of format === 'sog' ? partsOfLevel(entry, files) : await finestLevel(entry, context)) {
        const meta = await readSogMeta(description.blob);
        const names = sogTextureNames(meta);
        if (names.length !== (meta.shN ? NAMES.length : CENTROIDS)) return undefined;
        const find = (path: string): Blob =>
          (context.files.find(description, { path }) ?? refuse(`${quote(path)} is missing`)).blob;
        parts.push({ description, textures: names.map(find), count: sogSplatCount(meta) });
      }
    }
  }
  return parts;
}

/** The numbers of the splats that the edits leave. Each splat carries its number through them in the place of its colour. */
async function remaining(
  meta: SogMeta,
  texels: readonly Uint8Array[],
  { edits, before, after }: ThinTask,
): Promise<number[]> {
  const [meansLow, meansHigh, scales, quats, sh0] = texels;
  const decode = blockDecoder(meta, { meansLow, meansHigh, scales, quats, sh0 });
  const numbered = (): SplatStream => ({
    count: sogSplatCount(meta),
    shDegree: 0,
    blocks: inBlocks(sogSplatCount(meta), SILENT, (first, count) => {
      const block = decode(first, count);
      for (let row = 0; row < count; row++) [block.dc[3 * row], block.dc[3 * row + 1]] = [first, row];
      return block;
    }),
  });
  const [edited] = await editPiece(() => [numbered()], edits, [before, after]);
  const kept: number[] = [];
  for await (const { count, dc } of edited.blocks)
    for (let row = 0; row < count; row++) kept.push(dc[3 * row] + dc[3 * row + 1]);
  return kept;
}

const wordsOf = ({ buffer, byteOffset, length }: Uint8Array): Uint32Array =>
  new Uint32Array(buffer, byteOffset, length / 4);

/** Blanks the palette's entries that no remaining splat uses, since they describe the others. */
function usedPalette(centroids: Uint32Array, width: number, labels: readonly number[]): Bytes {
  const [used, length] = [new Uint32Array(centroids.length), width / PALETTE_ENTRIES_PER_ROW];
  for (const label of new Set(labels))
    used.set(centroids.subarray(label * length, (label + 1) * length), label * length);
  return new Uint8Array(used.buffer);
}

/** The part's files without the removed splats, its description first. There are none if no splat remains. */
export async function thinSog(task: ThinTask): Promise<SourceFile[]> {
  const { description, textures } = task.part;
  const meta = await readSogMeta(description.blob);
  const texels: Uint8Array[] = [];
  for (const blob of textures)
    texels.push((await decodeWebp(await readBytes(blob))) ?? refuse('a texture of it is damaged'));
  const kept = await remaining(meta, texels, task);
  if (kept.length === 0) return [];

  const files: SourceFile[] = [];
  for (const [index, words] of texels.map(wordsOf).entries()) {
    let picture: Bytes;
    if (index === CENTROIDS) {
      const { width } = webpSize(await readBytes(textures[index], 0, 32))!;
      const [labels, labelBits] = [wordsOf(texels[LABELS]), meta.version === 3 ? 0xffffff : 0xffff];
      picture = await encodeWebp(
        usedPalette(
          words,
          width,
          kept.map((splat) => labels[splat] & labelBits),
        ),
        width,
      );
    } else {
      picture = await encodeSplatTexels(gather(words, 1, kept));
    }
    files.push({ path: NAMES[index], blob: new Blob([picture]) });
  }

  const json = (await readJson(description.blob)) as Record<string, { files?: string[]; shape?: number[] } | number>;
  const names = [...NAMES];
  for (const key of ['means', 'scales', 'quats', 'sh0', 'shN']) {
    const group = json[key];
    if (!group || typeof group === 'number') continue;
    group.files = names.splice(0, group.files!.length);
    group.shape &&= group.shape.with(0, kept.length);
  }
  if (meta.version !== 1) json.count = kept.length;
  removeLocalPaths(json);
  return [{ path: 'meta.json', blob: new Blob([JSON.stringify(json)]) }, ...files];
}
