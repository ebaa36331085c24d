/** What the vertex shaders know of a scene's placements. It stays on the GPU, and only what changes is written again. */
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Mat4 } from '../../geometry/maths/mat4.ts';
import { partsBelow } from '../../geometry/models/parts.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { MirroredWords } from '../gpu/mirrored-words.ts';
import { EMPTY_SLOT, layoutOf, shownIn } from './batches.ts';
import type { MeshObject } from './mesh-view.ts';

/** The size of `Transform` in `shaders/raster/view.wesl`. */
const TRANSFORM_WORDS = 16;

/** An object as it was last written, and where. */
interface Entry extends Pick<MeshObject, 'meshes' | 'worldFromModel' | 'highlighted'> {
  readonly firstTransform: number;
  readonly firstWord: number;
}

/** An object has a word for each instance of its runs, and then one for each slot. */
function wordCountOf({ meshes }: MeshObject): number {
  const { instanceCount, slots } = layoutOf(meshes);
  return instanceCount + slots.length;
}

/** By object, what is added to the `firstInstance` of its runs, and last the total. */
export function firstWordsOf(objects: readonly MeshObject[]): number[] {
  const starts = [0];
  for (const object of objects) starts.push(starts.at(-1)! + wordCountOf(object));
  return starts;
}

function writeTransform(floats: Float32Array, at: number, worldFromPrimitive: Mat4): void {
  for (let row = 0; row < 3; row++) {
    for (let column = 0; column < 4; column++) floats[at + 4 * row + column] = worldFromPrimitive[4 * column + row];
    floats[at + 12 + row] = worldFromPrimitive[12 + row] - floats[at + 4 * row + 3];
  }
}

export class PlacementTables {
  readonly #transforms: MirroredWords;
  readonly #slots: MirroredWords;
  #entries: readonly Entry[] = [];

  constructor(gpu: Gpu) {
    this.#transforms = new MirroredWords(gpu, { label: 'placements', owner: 'meshes' });
    this.#slots = new MirroredWords(gpu, { label: 'draw slots', owner: 'meshes' });
  }

  /** Writes ahead of the submission. */
  update(objects: readonly MeshObject[]): Bindings {
    const firstWords = firstWordsOf(objects);
    let transformCount = 0;
    const entries = objects.map(({ meshes, worldFromModel, highlighted }, index): Entry => {
      const firstTransform = transformCount;
      transformCount += meshes.placed.length;
      return { meshes, worldFromModel, highlighted, firstTransform, firstWord: firstWords[index] };
    });
    const before = this.#entries;
    // If the budget refuses a new buffer, nothing of the old ones can be relied on.
    this.#entries = [];
    const keptTransforms = this.#transforms.resize(TRANSFORM_WORDS * transformCount);
    const keptSlots = this.#slots.resize(firstWords[objects.length]);
    entries.forEach((entry, index) => {
      const old = before.at(index)?.firstTransform === entry.firstTransform ? before[index] : undefined;
      this.#writeTransforms(entry, keptTransforms ? old : undefined);
      const isSame =
        old?.meshes === entry.meshes && old.highlighted === entry.highlighted && old.firstWord === entry.firstWord;
      if (!(keptSlots && isSame)) this.#writeSlots(entry);
    });
    this.#entries = entries;
    return { transforms: this.#transforms.flush(), drawSlots: this.#slots.flush() };
  }

  release(): void {
    this.#entries = [];
    this.#transforms.release();
    this.#slots.release();
  }

  #writeTransforms({ meshes: { placed }, worldFromModel, firstTransform }: Entry, old: Entry | undefined): void {
    const known = old && mat4.equals(old.worldFromModel, worldFromModel) ? old.meshes.placed : [];
    if (known === placed) return;
    placed.forEach((piece, index) => {
      if (index < known.length && known[index] === piece) return;
      const at = TRANSFORM_WORDS * (firstTransform + index);
      writeTransform(this.#transforms.floats, at, mat4.multiply(worldFromModel, piece.modelFromPrimitive));
      this.#transforms.touch(at, at + TRANSFORM_WORDS);
    });
  }

  /** As `slotOf` in `shaders/raster/view.wesl` reads them. */
  #writeSlots({ meshes, highlighted, firstTransform, firstWord }: Entry): void {
    const { words } = this.#slots;
    const layout = layoutOf(meshes);
    const slotsAt = firstWord + layout.instanceCount;
    for (const { runs } of layout.batches) {
      for (const { piece, pieceCount, instanceCount, firstInstance, firstSlot } of runs) {
        for (let row = 0; row < instanceCount; row++)
          words[firstWord + firstInstance + row] = slotsAt + firstSlot + row * pieceCount - piece.ordinal;
      }
    }
    const isLit = highlighted?.length ? partsBelow(meshes.parts, highlighted) : undefined;
    for (let slot = 0; slot < layout.slots.length; slot++) {
      const index = shownIn(layout, meshes, slot);
      const highlight = isLit ? isLit[layout.slotParts[slot]] : 0;
      words[slotsAt + slot] = index === EMPTY_SLOT ? EMPTY_SLOT : 2 * (firstTransform + index) + highlight;
    }
    this.#slots.touch(firstWord, slotsAt + layout.slots.length);
  }
}
