import type { SourceFile } from '../../geometry/work/source-file.ts';
import { readBytes } from '../bytes/read.ts';

const HEAD_BYTES = 4096;

/** By its start, whatever it is called: a JSON list whose entries have a focal length. */
export async function isCameraList({ path, blob }: SourceFile): Promise<boolean> {
  if (!/\.json$/i.test(path)) return false;
  // A file that cannot be read is refused by name when the rest are sorted.
  const bytes = await readBytes(blob, 0, HEAD_BYTES).catch(() => new Uint8Array());
  // Without its zeros, UTF-16 reads like the rest.
  const head = String.fromCharCode(...bytes.filter((byte) => byte > 0 && byte < 128));
  return /^\s*\[\s*\{.*"fx"/s.test(head);
}
