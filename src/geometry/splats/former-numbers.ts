/** The first release also read the splats of a glTF's hidden nodes, so the masks that it stored have places for those. */
import { decodeMask, maskCount } from './mask-codec.ts';
import * as masks from './mask.ts';
import type { SplatStream } from './splats.ts';

/** As `decodeMask`, for the sets of one object. A mask that also counts their hidden neighbours loses those places. */
export function decodeMaskOfSets(
  bytes: Uint8Array,
  sets: readonly Pick<SplatStream, 'count' | 'hiddenAround'>[],
): masks.Mask {
  const count = sets.reduce((sum, set) => sum + set.count, 0);
  const formerCount = sets.flatMap(({ hiddenAround = [] }) => hiddenAround).reduce((sum, run) => sum + run, count);
  if (formerCount === count || maskCount(bytes) !== formerCount) return decodeMask(bytes, count);
  const [former, mask] = [decodeMask(bytes, formerCount), masks.empty(count)];
  let [from, to] = [0, 0];
  for (const { count: length, hiddenAround: [before, after] = [0, 0] } of sets) {
    from += before;
    for (let i = 0; i < length; i++, from++, to++) if (masks.has(former, from)) masks.fill(mask, to, to + 1);
    from += after;
  }
  return mask;
}
