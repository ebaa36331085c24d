/** Which splats are selected. The history holds that beside each scene, packed, so Undo takes it back. */
import { decodeMask, encodeMask } from '../../geometry/splats/mask-codec.ts';
import * as masks from '../../geometry/splats/mask.ts';
import type { NodeId } from '../../scene/document.ts';
import type { Change } from '../../scene/edits.ts';
import type { EditOptions, PackedMask } from '../../scene/history.ts';
import { perWorkbench, type Workbench } from '../workbench.ts';

export type SplatSelection = ReadonlyMap<NodeId, masks.Mask>;

/** The masks of the present selection, so that they are unpacked once. */
const unpackedOf = perWorkbench(() => ({ masks: new Map<PackedMask, masks.Mask>() }));

export function splatSelection(workbench: Workbench): SplatSelection {
  const [unpacked, packed] = [unpackedOf(workbench), workbench.history.getState().splatSelection];
  const unpack = (entry: PackedMask): masks.Mask => unpacked.masks.get(entry) ?? decodeMask(entry.bytes, entry.count);
  unpacked.masks = new Map(Array.from(packed.values(), (entry) => [entry, unpack(entry)]));
  return new Map(Array.from(packed, ([id, entry]) => [id, unpack(entry)]));
}

/** One undo step of a change to the scene and of new selections for some nodes. Either may be nothing. */
export function editWithSelection(
  workbench: Workbench,
  label: string,
  change: Change,
  selections: Iterable<readonly [NodeId, masks.Mask | undefined]>,
  options?: EditOptions,
): void {
  const [before, present] = [workbench.history.getState().splatSelection, splatSelection(workbench)];
  const next = new Map(before);
  for (const [id, mask] of selections) {
    if (!mask || masks.size(mask) === 0) next.delete(id);
    else if (!next.has(id) || !masks.equal(mask, present.get(id))) {
      const packed = { count: mask.count, bytes: encodeMask(mask) };
      unpackedOf(workbench).masks.set(packed, mask);
      next.set(id, packed);
    }
  }
  const selects = next.size !== before.size || [...next].some(([id, packed]) => packed !== before.get(id));
  workbench.history.edit(label, change, { ...options, splatSelection: selects ? next : before });
}
