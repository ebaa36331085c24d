import { decodeText } from '../../formats/bytes/encoding.ts';
import { CHUNK_BYTES, readBytes } from '../../formats/bytes/read.ts';

/** It gives one character for each byte, so places in the text are places in the file. */
const BYTE_BY_BYTE = new TextDecoder('latin1');

/**
 * Replaces matches of a global `pattern` in a text file of any size. No match may reach across one of the characters in
 * `breaks`, except that it may begin with one. The result refers to the file's own bytes for all that stays, and is
 * `blob` itself if `rewrite` changes nothing. `at` is the byte at which a match begins.
 */
export async function rewriteText(
  blob: Blob,
  pattern: RegExp,
  rewrite: (match: string, at: number) => string | Promise<string>,
  breaks = ['\n', '\r'],
): Promise<Blob> {
  const parts: BlobPart[] = [];
  let keptFrom = 0;
  for (let start = 0; start < blob.size;) {
    const bytes = await readBytes(blob, start, CHUNK_BYTES);
    const text = BYTE_BY_BYTE.decode(bytes);
    const lastBreak = bytes.findLastIndex((byte) => breaks.includes(String.fromCharCode(byte)));
    const length = start + bytes.length < blob.size && lastBreak > 0 ? lastBreak : bytes.length;
    for (const { index, 0: found } of text.slice(0, length).matchAll(pattern)) {
      const match = decodeText(bytes.subarray(index, index + found.length));
      const rewritten = await rewrite(match, start + index);
      if (rewritten === match) continue;
      parts.push(blob.slice(keptFrom, start + index), rewritten);
      keptFrom = start + index + found.length;
    }
    start += length;
  }
  return parts.length > 0 ? new Blob([...parts, blob.slice(keptFrom)]) : blob;
}
