import { createAdler32 } from 'hash-wasm';
import type { Bytes } from '../bytes/read.ts';
import { ALONE, inOrder, type Team } from '../team/team.ts';
import { LAST_BLOCK } from './join.ts';
import type { PlainPiece } from './piece.ts';

/** Deflate with a window of 32 kB. */
const ZLIB_HEADER = Uint8Array.of(0x78, 0x01);

async function* onThisThread(pieces: AsyncIterable<Bytes>): AsyncGenerator<Uint8Array> {
  const { readable, writable } = new CompressionStream('deflate');
  const done: Uint8Array[] = [];
  const reading = readable.pipeTo(new WritableStream({ write: (bytes) => void done.push(bytes) }));
  const writer = writable.getWriter();
  for await (const piece of pieces) {
    await writer.write(piece);
    yield* done.splice(0);
  }
  await Promise.all([writer.close(), reading]);
  yield* done;
}

async function* sideBySide(pieces: AsyncIterable<Bytes>, team: Team): AsyncGenerator<Uint8Array> {
  const checksum = await createAdler32();
  async function* counted(): AsyncGenerator<PlainPiece> {
    for await (const piece of pieces) {
      checksum.update(piece);
      yield { plain: piece };
    }
  }
  yield ZLIB_HEADER;
  for await (const { bytes } of inOrder(team, 'deflate', counted())) yield bytes;
  yield* [LAST_BLOCK, checksum.digest('binary')];
}

/** A stream in zlib's format, by `CompressionStream` unless there is a team to share it. The pieces are given away. */
export const deflateZlib = (pieces: AsyncIterable<Bytes>, team: Team): AsyncGenerator<Uint8Array> =>
  team === ALONE ? onThisThread(pieces) : sideBySide(pieces, team);
