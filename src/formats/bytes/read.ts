import { refuse } from '../format-error.ts';
import { formatBytes, MAX_WHOLE_BYTES } from '../limits.ts';

export type Bytes = Uint8Array<ArrayBuffer>;

/** How much of a file is read at a time. */
export const CHUNK_BYTES = 4 << 20;

export function checkOnePiece(bytes: number): void {
  if (bytes > MAX_WHOLE_BYTES)
    refuse(`it has ${formatBytes(bytes)} in one piece, and the limit is ${formatBytes(MAX_WHOLE_BYTES)}`);
}

/** Sorting and opening a file look at its start many times, and in a browser each read is a trip to another process. */
export const HEAD_BYTES = 16 << 10;
const heads = new WeakMap<Blob, Bytes>();

const readSlice = async (blob: Blob, start: number, end: number): Promise<Bytes> =>
  new Uint8Array(await blob.slice(start, end).arrayBuffer());

/** Fewer bytes where the blob ends first. */
export async function readBytes(blob: Blob, start = 0, length = blob.size - start): Promise<Bytes> {
  const end = Math.min(blob.size, start + length);
  if (end <= start) return new Uint8Array(0);
  checkOnePiece(end - start);
  if (start < 0 || end > HEAD_BYTES) return readSlice(blob, start, end);
  if (!heads.has(blob)) heads.set(blob, await readSlice(blob, 0, Math.min(blob.size, HEAD_BYTES)));
  return heads.get(blob)!.slice(start, end);
}

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** One character per byte, for matching signatures and keywords. */
export function byteString(bytes: Uint8Array): string {
  let text = '';
  for (const byte of bytes) text += String.fromCharCode(byte);
  return text;
}

export function concatenate(a: Uint8Array, b: Bytes): Bytes {
  if (a.length === 0) return b;
  const both = new Uint8Array(a.length + b.length);
  both.set(a);
  both.set(b, a.length);
  return both;
}
