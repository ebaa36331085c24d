import { readBytes } from '../bytes/read.ts';
import type { SourceFile } from '../source.ts';

const HEAD_BYTES = 4096;

/** By its start, whatever it is called: a JSON list whose entries have a focal length. */
export async function isCameraList({ path, blob }: SourceFile): Promise<boolean> {
  if (!/\.json$/i.test(path)) return false;
  // Without its zeros, UTF-16 reads like the rest.
  const head = String.fromCharCode(...(await readBytes(blob, 0, HEAD_BYTES)).filter((byte) => byte > 0 && byte < 128));
  return /^\s*\[\s*\{.*"fx"/s.test(head);
}
