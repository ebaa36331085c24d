import { readBytes, CHUNK_BYTES } from './read.ts';

/** Reads UTF-8, UTF-16 with a byte-order mark, and Windows-1252. */
export { ensureString as decodeText } from 'ensure-string';

/** By its byte-order mark. PowerShell's `>` and Notepad's "Unicode" write UTF-16. */
export function utf16Kind([first, second]: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : undefined;
}

/** The same text with one byte per ASCII character and no byte-order mark. */
export async function asPlainText(blob: Blob): Promise<Blob> {
  const start = await readBytes(blob, 0, 3);
  if (start[0] === 0xef && start[1] === 0xbb && start[2] === 0xbf) return blob.slice(3);
  const kind = utf16Kind(start);
  if (!kind) return blob;
  const decoder = new TextDecoder(kind);
  const parts: Blob[] = [];
  for (let at = 0; at < blob.size; at += CHUNK_BYTES) {
    parts.push(new Blob([decoder.decode(await readBytes(blob, at, CHUNK_BYTES), { stream: true })]));
  }
  return new Blob(parts);
}
