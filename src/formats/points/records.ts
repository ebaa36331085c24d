import { ByteWindow } from '../bytes/byte-window.ts';
import { viewOf } from '../bytes/read.ts';
import { checkHolds } from '../limits.ts';
import type { ReadContext } from '../reader.ts';

export interface Records {
  /** The byte of the file at which the first one begins. */
  readonly start: number;
  readonly count: number;
  readonly bytesEach: number;
}

/** Streams records of a fixed size, and calls `visit` with the place of each. */
export async function visitRecords(
  blob: Blob,
  { start, count, bytesEach }: Records,
  context: ReadContext,
  visit: (view: DataView, at: number) => void,
): Promise<void> {
  checkHolds(blob.size, start + count * bytesEach);
  const window = new ByteWindow(blob, start);
  for (let left = count; left > 0 && (await window.readMore());) {
    const view = viewOf(window.bytes);
    for (; left > 0 && window.at + bytesEach <= view.byteLength; left--, window.at += bytesEach) visit(view, window.at);
    context.progress(1 - left / count);
  }
}
