/** For the tests of what is sent to others. */
import { unzipSync } from 'fflate';
import type { SourceFile } from '../../geometry/work/source-file.ts';

function unpacked(path: string, bytes: Buffer): Buffer[] {
  const own = [Buffer.from(path), bytes];
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return [...own, Buffer.from(bytes.toString('utf16le'))];
  if (bytes.toString('latin1', 0, 4) !== 'PK\x03\x04') return own;
  return [...own, ...Object.entries(unzipSync(bytes)).flatMap(([name, inner]) => unpacked(name, Buffer.from(inner)))];
}

/** The files' paths and bytes in one piece to search, with every zip unpacked and UTF-16 also as UTF-8. */
export async function everythingIn(files: readonly SourceFile[]): Promise<Buffer> {
  const pieces: Buffer[] = [];
  for (const { path, blob } of files) pieces.push(...unpacked(path, Buffer.from(await blob.arrayBuffer())));
  return Buffer.concat(pieces);
}
