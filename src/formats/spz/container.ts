/** The two wrappings of Niantic's SPZ: one gzip stream up to version 3, and a zstd stream per attribute since. */
import { Decompress } from 'fzstd';
import { gunzip } from '../bytes/gunzip.ts';
import { byteString, concatenate, readBytes, viewOf, type Bytes } from '../bytes/read.ts';
import { refuse } from '../format-error.ts';
import {
  checkCount,
  checkHolds,
  checkInflation,
  formatCount,
  maxInflatedBytes,
  MAX_SPLATS,
  MAX_WHOLE_BYTES,
} from '../limits.ts';
import type { ReadContext } from '../reader.ts';

export interface SpzHeader {
  readonly version: number;
  readonly count: number;
  readonly shValues: number;
  readonly fractionalBits: number;
  readonly antialiased: boolean;
  readonly hasExtensions: boolean;
  /** Of the positions, opacities, colours, scales, rotations and SH, in the file's order. */
  readonly arrayBytes: readonly number[];
}

export interface SpzData {
  readonly header: SpzHeader;
  readonly arrays: readonly Uint8Array[];
  /** The vendors' records, which follow the splats up to version 3. */
  readonly extensions: Uint8Array;
}

const SHORT_HEADER_BYTES = 16;
const LONG_HEADER_BYTES = 32;
const TABLE_ROW_BYTES = 16;
const MAX_EXTENSION_BYTES = 1 << 20;
export const FIRST_ZSTD_VERSION = 4;
/** zstd grows up to 32,768 times, and all that is fed is inflated. */
const ZSTD_FEED_BYTES = 8 << 10;
const DAMAGED = 'its compressed data is damaged or cut off';

function parseHeader(bytes: Uint8Array, fileBytes: number): SpzHeader {
  if (byteString(bytes.subarray(0, 4)) !== 'NGSP') refuse('it is not an SPZ file');
  checkHolds(bytes.length, SHORT_HEADER_BYTES);
  const [version, count] = [4, 8].map((at) => viewOf(bytes).getUint32(at, true));
  const [shDegree, fractionalBits, flags] = bytes.subarray(12);
  if (version < 1 || version > 4) refuse(`it is SPZ version ${version}; Tessera reads versions 1 to 4`);
  if (shDegree > 4) refuse(`its header gives spherical harmonics of degree ${shDegree}; SPZ ends at 4`);
  checkCount(count, MAX_SPLATS, 'splats');
  const shValues = 3 * ((shDegree + 1) ** 2 - 1);
  const arrayBytes = [version === 1 ? 6 : 9, 1, 3, 3, version < 3 ? 3 : 4, shValues].map((each) => each * count);
  checkInflation(
    arrayBytes.reduce((a, b) => a + b),
    maxInflatedBytes(fileBytes),
  );
  checkCount(arrayBytes[5], MAX_WHOLE_BYTES, 'spherical harmonics');
  return {
    version,
    count,
    shValues,
    fractionalBits,
    antialiased: (flags & 1) !== 0,
    hasExtensions: (flags & 2) !== 0,
    arrayBytes,
  };
}

/** Fills arrays of known sizes, one after another, from pieces of any size. Each is only made once data reaches it. */
class ArrayFiller {
  readonly arrays: Uint8Array[] = [];
  readonly #sizes: readonly number[];
  #filled = 0;

  constructor(sizes: readonly number[]) {
    this.#sizes = sizes;
  }

  get isFull(): boolean {
    return this.#room() === 0;
  }

  /** Returns the bytes that found no room. */
  add(piece: Uint8Array): Uint8Array {
    let rest = piece;
    while (rest.length > 0 && !this.isFull) {
      const part = rest.subarray(0, this.#room());
      this.arrays.at(-1)!.set(part, this.#filled);
      this.#filled += part.length;
      rest = rest.subarray(part.length);
    }
    return rest;
  }

  #room(): number {
    while (this.#filled === (this.arrays.at(-1)?.length ?? 0) && this.arrays.length < this.#sizes.length) {
      this.arrays.push(new Uint8Array(this.#sizes[this.arrays.length]));
      this.#filled = 0;
    }
    return this.arrays.at(-1)!.length - this.#filled;
  }
}

async function readGzipped(blob: Blob, context: ReadContext): Promise<SpzData> {
  let start: Bytes = new Uint8Array(0);
  let body: { header: SpzHeader; filler: ArrayFiller } | undefined;
  let surplus: Bytes = new Uint8Array(0);
  for await (const piece of gunzip(blob, (share) => context.progress(share))) {
    if (body) surplus = concatenate(surplus, body.filler.add(piece) as Bytes);
    else if ((start = concatenate(start, piece)).length >= SHORT_HEADER_BYTES) {
      const header = parseHeader(start, blob.size);
      body = { header, filler: new ArrayFiller(header.arrayBytes) };
      surplus = body.filler.add(start.subarray(SHORT_HEADER_BYTES)).slice();
    }
    if (surplus.length > MAX_EXTENSION_BYTES) refuse('it unpacks to more than its header says');
  }
  const header = body?.header ?? parseHeader(start, blob.size);
  if (!body?.filler.isFull)
    refuse(`it is cut off: it holds fewer than the ${formatCount(header.count)} splats it promises`);
  return { header, arrays: body.filler.arrays, extensions: header.hasExtensions ? surplus : new Uint8Array(0) };
}

/** The decoder allocates the window that a frame asks for (RFC 8878, section 3.1.1.1). */
function zstdWindowBytes(frame: Uint8Array): number {
  const padded = viewOf(concatenate(frame.subarray(0, 18), new Uint8Array(18)));
  const descriptor = padded.getUint8(4);
  if (!(descriptor & 0x20)) return 2 ** (10 + (padded.getUint8(5) >> 3));
  const at = 5 + [0, 1, 2, 4][descriptor & 3];
  return Number(BigInt.asUintN(8 << (descriptor >> 6), padded.getBigUint64(at, true)));
}

function unzstd(packed: Uint8Array, bytes: number): Uint8Array {
  if (zstdWindowBytes(packed) > Math.max(2 * bytes, 128 << 20)) refuse(DAMAGED);
  const filler = new ArrayFiller([bytes]);
  let surplus = 0;
  const decoder = new Decompress((piece) => (surplus += filler.add(piece).length));
  try {
    for (let at = 0; at < packed.length && surplus === 0; at += ZSTD_FEED_BYTES) {
      decoder.push(packed.subarray(at, at + ZSTD_FEED_BYTES), at + ZSTD_FEED_BYTES >= packed.length);
    }
  } catch {
    refuse(DAMAGED);
  }
  return surplus === 0 && filler.isFull ? filler.arrays[0] : refuse(DAMAGED);
}

async function readStreams(blob: Blob, head: Bytes, header: SpzHeader, context: ReadContext): Promise<SpzData> {
  checkHolds(blob.size, LONG_HEADER_BYTES);
  const [streamCount, tableAt] = [head[15], viewOf(head).getUint32(16, true)];
  let at = tableAt + streamCount * TABLE_ROW_BYTES;
  checkHolds(blob.size, at);
  const table = Array.from(new BigUint64Array((await readBytes(blob, tableAt, at - tableAt)).buffer), Number);
  if (header.arrayBytes.some((bytes, i) => bytes !== (table[2 * i + 1] ?? 0))) {
    refuse(`its data does not fit the ${formatCount(header.count)} splats that its header promises`);
  }
  const packedBytes = header.arrayBytes.map((_, i) => table[2 * i] ?? 0);
  checkHolds(
    blob.size,
    packedBytes.reduce((a, b) => a + b, at),
  );
  const arrays: Uint8Array[] = [];
  for (const [i, bytes] of header.arrayBytes.entries()) {
    context.progress(at / blob.size);
    arrays.push(unzstd(await readBytes(blob, at, packedBytes[i]), bytes));
    at += packedBytes[i];
  }
  return { header, arrays, extensions: await readBytes(blob, LONG_HEADER_BYTES, tableAt - LONG_HEADER_BYTES) };
}

export async function readSpzContainer(blob: Blob, context: ReadContext): Promise<SpzData> {
  const head = await readBytes(blob, 0, LONG_HEADER_BYTES);
  if (head[0] === 0x1f && head[1] === 0x8b) return readGzipped(blob, context);
  const header = parseHeader(head, blob.size);
  if (header.version >= FIRST_ZSTD_VERSION) return readStreams(blob, head, header, context);
  // A browser unwraps the gzip itself when a server declares it as the content's encoding.
  checkHolds(
    blob.size,
    header.arrayBytes.reduce((a, b) => a + b, SHORT_HEADER_BYTES),
  );
  const arrays: Uint8Array[] = [];
  let at = SHORT_HEADER_BYTES;
  for (const bytes of header.arrayBytes) {
    arrays.push(await readBytes(blob, at, bytes));
    at += bytes;
  }
  return { header, arrays, extensions: await readBytes(blob, at, header.hasExtensions ? MAX_EXTENSION_BYTES : 0) };
}
