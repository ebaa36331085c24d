import type { Bytes } from '../bytes/read.ts';
import { refuse } from '../format-error.ts';

/** Three bytes stand for at most 264. */
const MAX_RATIO = 88;
const DAMAGED = 'its compressed points are damaged';

/** LZF is a series of runs, each of which is given plainly or repeats earlier output. */
export function inflateLzf(packed: Uint8Array, length: number): Bytes {
  if (length > MAX_RATIO * packed.length) refuse(DAMAGED);
  const bytes = new Uint8Array(length);
  let [from, to] = [0, 0];
  while (from < packed.length && to < length) {
    const control = packed[from++];
    if (control < 32) {
      for (const end = from + control + 1; from < end;) bytes[to++] = packed[from++];
      continue;
    }
    const run = 2 + (control >> 5) + (control >> 5 === 7 ? packed[from++] : 0);
    const distance = 1 + ((control & 31) << 8) + packed[from++];
    if (!(distance <= to)) refuse(DAMAGED);
    for (const end = to + run; to < end; to++) bytes[to] = bytes[to - distance];
  }
  return from === packed.length && to === length ? bytes : refuse(DAMAGED);
}
