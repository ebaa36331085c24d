/**
 * Which splats are selected. That is no part of the document, yet Undo takes it back: each scene of the history has its
 * selection on the side, and selecting is an edit to an equal scene.
 */
import { createStore } from 'zustand/vanilla';
import { decodeMask, encodeMask } from '../../geometry/splats/mask-codec.ts';
import * as masks from '../../geometry/splats/mask.ts';
import type { NodeId, Scene } from '../../scene/document.ts';
import type { Change } from '../../scene/edits.ts';
import { currentScene, edit, sceneStore, type EditOptions } from '../../scene/scene-store.ts';
import { editKeyOf } from './residency.ts';

export type SplatSelection = ReadonlyMap<NodeId, masks.Mask>;

interface SelectionState {
  readonly selection: SplatSelection;
  /** Whether tools act on every visible object with splats, or only on those selected in the Scene list. */
  readonly scope: 'visible' | 'selected';
  /** Floaters that have been found and not yet removed. Any change to the scene forgets them. */
  readonly floaters?: SplatSelection;
  readonly floatersShown: 'marked' | 'removed';
  /** Whether the splat tool is chosen. Only then does the viewport show any of this. */
  readonly editing: boolean;
  /** Off while colours are being judged. */
  readonly tinted: boolean;
}

export const splatSelectionStore = createStore<SelectionState>(() => ({
  selection: new Map(),
  scope: 'visible',
  floatersShown: 'marked',
  editing: false,
  tinted: true,
}));

/** A thousand steps of a large scene's masks would not fit in memory unpacked. */
interface Packed {
  readonly count: number;
  readonly bytes: Uint8Array;
}

const history = new WeakMap<Scene, ReadonlyMap<NodeId, Packed>>();
const packed = new WeakMap<masks.Mask, Packed>();

function remember(scene: Scene, selection: SplatSelection): void {
  const pack = (mask: masks.Mask): Packed => {
    if (!packed.has(mask)) packed.set(mask, { count: mask.count, bytes: encodeMask(mask) });
    return packed.get(mask)!;
  };
  history.set(scene, new Map([...selection].map(([id, mask]) => [id, pack(mask)])));
}

let arriving: SplatSelection | undefined;

function selectionFor(scene: Scene, before: Scene): SplatSelection {
  const { selection } = splatSelectionStore.getState();
  const saved = history.get(scene);
  if (!saved) {
    const keyIn = ({ nodes }: Scene, id: NodeId): string =>
      String(nodes.filter((node) => node.id === id).map(editKeyOf));
    const kept = arriving ?? new Map([...selection].filter(([id]) => keyIn(scene, id) === keyIn(before, id)));
    remember(scene, kept);
    return kept;
  }
  const unpack = (id: NodeId, entry: Packed): masks.Mask => {
    const held = selection.get(id);
    const mask = held && packed.get(held) === entry ? held : decodeMask(entry.bytes, entry.count);
    packed.set(mask, entry);
    return mask;
  };
  return new Map([...saved].map(([id, entry]) => [id, unpack(id, entry)]));
}

const { past, future } = sceneStore.getState();
for (const { scene } of [...past, ...future, { scene: currentScene() }]) remember(scene, new Map());
sceneStore.subscribe(({ scene }, before) => {
  if (scene === before.scene) return;
  splatSelectionStore.setState({ selection: selectionFor(scene, before.scene), floaters: undefined });
});

/** One undo step of a change to the scene and of new selections for some nodes. Either may be nothing. */
export function editWithSelection(
  label: string,
  change: Change,
  selections: Iterable<readonly [NodeId, masks.Mask | undefined]>,
  options?: EditOptions,
): void {
  const { selection } = splatSelectionStore.getState();
  const next = new Map(selection);
  for (const [id, mask] of selections) {
    if (masks.size(mask) === 0) next.delete(id);
    else if (!masks.equal(mask, next.get(id))) next.set(id, mask!);
  }
  const selects = next.size !== selection.size || [...next].some(([id, mask]) => mask !== selection.get(id));
  arriving = next;
  try {
    edit(label, (scene) => (selects ? { ...change(scene) } : change(scene)), options);
  } finally {
    arriving = undefined;
  }
}
