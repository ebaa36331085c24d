import type { Material } from '../../geometry/looks/material.ts';
import { NO_PART, PartList, type Part } from '../../geometry/models/parts.ts';
import { linearFromSrgb } from '../../geometry/pictures/srgb.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { ByteWindow } from '../bytes/byte-window.ts';
import { asPlainText, decodeText } from '../bytes/encoding.ts';
import { Growable } from '../bytes/growable.ts';
import { byteString, readBytes, viewOf, type Bytes } from '../bytes/read.ts';
import { TextCursor } from '../bytes/text-cursor.ts';
import { refuse } from '../format-error.ts';
import { checkCount, MAX_VERTICES, MAX_WHOLE_BYTES } from '../limits.ts';
import { placeOnce, plainMaterial, WHITE_MATERIAL, type Shape } from '../mesh/primitive.ts';
import { stepOf, type Contents, type ReadContext } from '../reader.ts';
import { countFacets } from './count.ts';
import { binaryStlBytes, STL_FACET_BYTES, STL_HEADER_BYTES, STL_TITLE_BYTES } from './layout.ts';

/** Each has three vertices of its own. */
const MAX_FACETS = MAX_VERTICES / 3;
const [LETTER_V, LETTER_E, LETTER_S, LOWER_CASE] = [0x76, 0x65, 0x73, 0x20];
/** Past this many, the facets stay with the last one. */
const MAX_SOLIDS = 200_000;
const COLOR_FLAG = 0x8000;
const UNCOLORED = [204, 204, 204];

/** The sRGB colour that a facet's spare bits stand for, in either of the two conventions; none if it has no colour. */
function facetColor(bits: number, title: Bytes): number[] | undefined {
  const channels = [0, 5, 10].map((shift) => Math.round((((bits >> shift) & 31) * 255) / 31));
  const partColorAt = byteString(title).indexOf('COLOR=');
  // VisCAM and SolidView set the flag on a colour, with blue lowest.
  if (partColorAt < 0) return bits & COLOR_FLAG ? channels.reverse() : undefined;
  // Materialise Magics sets it on facets that take the colour in the title, and has red lowest.
  const partColor = [...title.subarray(partColorAt + 6, partColorAt + 9)];
  return bits & COLOR_FLAG || bits === 0 ? (partColor.length === 3 ? partColor : undefined) : channels;
}

function lookOf(spareBits: Uint16Array, title: Bytes): { colors?: Uint8Array; material?: Material } {
  const kinds = new Set(spareBits.subarray(0, 1));
  for (let i = 1; i < spareBits.length; i++) if (spareBits[i] !== spareBits[i - 1]) kinds.add(spareBits[i]);
  const palette = new Map(Array.from(kinds, (bits) => [bits, facetColor(bits, title)]));
  const [first, ...others] = palette.values();
  if (!first && others.every((color) => !color)) return {};
  if (first && others.length === 0) {
    const [red, green, blue] = first.map((byte) => linearFromSrgb(byte / 255));
    return { material: { ...WHITE_MATERIAL, baseColor: [red, green, blue, 1] } };
  }
  const colors = new Uint8Array(12 * spareBits.length).fill(255);
  for (let vertex = 0; vertex < 3 * spareBits.length; vertex++) {
    colors.set(palette.get(spareBits[Math.floor(vertex / 3)]) ?? UNCOLORED, 4 * vertex);
  }
  return { colors };
}

/** As words, since copying needs no conversion. */
function copyFacets(view: DataView, words: Int32Array, spareBits: Uint16Array): void {
  for (let facet = 0, from = 12, to = 0; to < words.length; facet++, from += STL_FACET_BYTES, to += 9) {
    for (let i = 0; i < 9; i += 3) {
      words[to + i] = view.getInt32(from + 4 * i, true);
      words[to + i + 1] = view.getInt32(from + 4 * i + 4, true);
      words[to + i + 2] = view.getInt32(from + 4 * i + 8, true);
    }
    spareBits[facet] = view.getUint16(from + 36, true);
  }
}

async function readBinary(blob: Blob, head: Bytes, context: ReadContext): Promise<Shape & { material?: Material }> {
  const count = await countFacets(blob, head, context);
  checkCount(count, MAX_FACETS, 'triangles');
  const positions = new Float32Array(9 * count);
  const spareBits = new Uint16Array(count);
  const window = new ByteWindow(blob, STL_HEADER_BYTES);
  for (let first = 0; first < count && (await window.readMore());) {
    context.progress(first / count);
    const length = Math.min(count - first, Math.floor(window.bytes.length / STL_FACET_BYTES));
    copyFacets(
      viewOf(window.bytes),
      new Int32Array(positions.buffer, 36 * first, 9 * length),
      spareBits.subarray(first),
    );
    window.skip(length * STL_FACET_BYTES);
    first += length;
  }
  return { kind: 'triangles', positions, ...lookOf(spareBits, head.subarray(0, STL_TITLE_BYTES)) };
}

interface Parsed {
  readonly positions: Growable<Float64Array<ArrayBuffer>>;
  /** Each with its first triangle. */
  readonly solids: { readonly name: string; readonly first: number }[];
}

/** Goes by words, not lines: some programs write the whole file on one. Returns how many corners the open loop has. */
function parseFacets(text: TextCursor, { positions, solids }: Parsed, cornersSoFar: number): number {
  let corners = cornersSoFar;
  while (text.seekWord()) {
    // Two words in three are passed over, which their first letter shows.
    const letter = text.bytes[text.at] | LOWER_CASE;
    if (letter !== LETTER_V && letter !== LETTER_E && letter !== LETTER_S) text.skipWord();
    else if (text.take('vertex')) {
      // A loop of more than three corners is a fan.
      if (corners >= 3) {
        const triangle = positions.values.slice(-9);
        positions.append([...triangle.subarray(0, 3), ...triangle.subarray(6)]);
      }
      for (let axis = 0; axis < 3; axis++) positions.push(text.number());
      corners++;
    } else if (text.take('endloop') || text.take('endfacet')) {
      if (corners === 1 || corners === 2) text.fail('a facet has fewer than three vertices');
      corners = 0;
    } else if (text.take('solid') || text.take('endsolid')) {
      // The name may be any words, keywords among them.
      const rest = byteString(text.bytes.subarray(text.at, text.at + 256)).split(/[\r\n]/)[0];
      const facetAt = rest.search(/facet\s+normal/i);
      if (letter === LETTER_S) {
        const name = decodeText(text.bytes.subarray(text.at, text.at + (facetAt < 0 ? rest.length : facetAt))).trim();
        if (solids.at(-1)?.first === positions.length / 9) solids.pop();
        if (solids.length < MAX_SOLIDS) solids.push({ name, first: positions.length / 9 });
      }
      if (facetAt < 0) text.nextLine();
    } else text.skipWord();
  }
  return corners;
}

async function readText(blob: Blob, context: ReadContext): Promise<Shape & { parts?: readonly Part[] }> {
  const tail = byteString(await readBytes(blob, Math.max(0, blob.size - 4096)));
  const afterLastFacet = tail.toLowerCase().split('endfacet').at(-1)!;
  if (!/end\s?solid/.test(afterLastFacet)) {
    if (/[!-~]/.test(afterLastFacet)) refuse('it is cut off: it ends in the middle of a facet');
    context.warn('The file does not end with "endsolid", and may be cut off.');
  }
  const text = new TextCursor(blob);
  const positions = new Growable(Float64Array);
  const solids: Parsed['solids'] = [];
  let corners = 0;
  for (let isFirst = true; await text.readMore(); isFirst = false) {
    context.progress(text.shareDone);
    corners = parseFacets(text, { positions, solids }, corners);
    checkCount(Math.floor(positions.length / 9), MAX_FACETS, 'triangles');
    // Facets are much alike, so the first piece tells how many will come.
    if (isFirst)
      positions.reserve(Math.min(MAX_WHOLE_BYTES >> 3, Math.ceil((1.02 * positions.length) / text.shareDone)));
  }
  if (corners > 0) text.fail('the last facet is not closed');
  const shape: Shape = { kind: 'triangles', positions: positions.values };
  // The name of a lone solid is mostly that of the program that wrote it.
  if (solids.length < 2) return shape;
  const parts = new PartList();
  const runs = solids.map(({ name, first }, index) => ({
    part: parts.add(name, NO_PART),
    first: index > 0 ? first : 0,
  }));
  return { ...shape, runs, parts: parts.finish() };
}

/** A binary file's title may begin with "solid" too, but its count and its numbers hold control characters. */
function isText(start: Bytes): boolean {
  const isControl = (byte: number): boolean => byte < 9;
  return (
    /\b(solid|facet)\b/i.test(byteString(start)) &&
    !start.subarray(0, STL_HEADER_BYTES + STL_FACET_BYTES).some(isControl)
  );
}

/** The plain text of an ASCII STL, or undefined for a binary one. */
export async function textOfStl(blob: Blob): Promise<Blob | undefined> {
  if (blob.size === binaryStlBytes(await readBytes(blob, 0, STL_HEADER_BYTES))) return undefined;
  const text = await asPlainText(blob);
  return isText(await readBytes(text, 0, 1024)) ? text : undefined;
}

/** The normals in the file are ignored: they are often zero, and the corners' order says the same. */
export async function readStl({ blob }: SourceFile, context: ReadContext): Promise<Contents> {
  const head = await readBytes(blob, 0, STL_HEADER_BYTES);
  const text = await textOfStl(blob);
  const step = stepOf(context, 0, 0.8);
  const { material, parts, ...shape }: Shape & { material?: Material; parts?: readonly Part[] } = text
    ? await readText(text, step)
    : await readBinary(blob, head, step);
  const materials = [material ?? plainMaterial(shape)];
  return { meshes: placeOnce([{ ...shape, material: 0 }], { materials, parts }, context), upAxis: '+z' };
}
