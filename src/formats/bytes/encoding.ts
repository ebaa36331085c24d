/** `decodeText` reads UTF-8, UTF-16 with a byte-order mark, and Windows-1252. */
import { ensureString as decodeText } from 'ensure-string';
import { refuse } from '../format-error.ts';
import { formatBytes, MAX_UTF16_BYTES } from '../limits.ts';
import { readBytes } from './read.ts';

export { decodeText };

/** A byte-order mark decodes to nothing. That of UTF-8 has three bytes, and that of UTF-16 two. */
export const isMarked = (bytes: Uint8Array): boolean =>
  bytes.length >= 3 && (isUtf16(bytes) || !decodeText(bytes.subarray(0, 3)));

const isUtf16 = (bytes: Uint8Array): boolean => !decodeText(bytes.subarray(0, 2));

/** The same text with one byte per ASCII character and no byte-order mark, for the readers that scan bytes. */
export async function asPlainText(blob: Blob): Promise<Blob> {
  const start = await readBytes(blob, 0, 3);
  if (!isMarked(start)) return blob;
  if (!isUtf16(start)) return blob.slice(3);
  if (blob.size > MAX_UTF16_BYTES)
    refuse(`it is UTF-16 text of more than ${formatBytes(MAX_UTF16_BYTES)}; save it as UTF-8`);
  return new Blob([decodeText(await readBytes(blob))]);
}
