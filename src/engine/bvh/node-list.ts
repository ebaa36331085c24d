import * as bounds from '../../geometry/maths/bounds.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';

/** The `Record` of `shaders/bvh/node.wesl`: a node, or an instance of the top level. */
export const RECORD_WORDS = 20;
export const RECORD_BYTES = 4 * RECORD_WORDS;

/** Keeps the pooled readback buffer small. */
const READ_BYTES = 2 ** 22;

/** Indices count from the tree's start. */
export interface Slot {
  readonly box: bounds.Bounds;
  readonly child: number | undefined;
  readonly leaves: readonly number[];
}

function bitCount(mask: number): number {
  let count = 0;
  for (let rest = mask; rest !== 0; rest &= rest - 1) count++;
  return count;
}

const floatBits = new DataView(new ArrayBuffer(4));

function floatOf(bits: number): number {
  floatBits.setInt32(0, bits);
  return floatBits.getFloat32(0);
}

/** A buffer of nodes, copied to the CPU. */
export class NodeList {
  readonly #bytes: Uint8Array;
  readonly #words: Uint32Array;

  static async read(gpu: Gpu, nodes: BufferHandle, size: number = nodes.size): Promise<NodeList> {
    const bytes = new Uint8Array(size);
    for (let offset = 0; offset < size; offset += READ_BYTES) {
      bytes.set(new Uint8Array(await gpu.read(nodes, Math.min(READ_BYTES, size - offset), offset)), offset);
    }
    return new NodeList(bytes);
  }

  private constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    this.#words = new Uint32Array(bytes.buffer);
  }

  children(node: number): number[] {
    const [firstChild, , slots] = this.#words.subarray(RECORD_WORDS * node + 4);
    return Array.from({ length: bitCount(slots & 0xff) }, (_, i) => firstChild + i);
  }

  /** Those in use. */
  slots(node: number): Slot[] {
    const [x, y, z, stepsXY, firstChild, firstLeaf, bits, stepZ] = this.#words.subarray(RECORD_WORDS * node);
    const origin = [x, y, z].map(floatOf);
    const step = [stepsXY << 16, stepsXY & 0xffff0000, stepZ & 0xffff0000].map(floatOf);
    const corner = (byte: number): Vec3 => {
      const side = (axis: number): number =>
        origin[axis] + step[axis] * this.#bytes[RECORD_BYTES * node + 32 + 16 * axis + byte];
      return [side(0), side(1), side(2)];
    };
    const slots: Slot[] = [];
    for (let slot = 0; slot < 8; slot++) {
      const child = (bits >> slot) & 1 ? firstChild + bitCount(bits & ((1 << slot) - 1)) : undefined;
      const leaves = [slot, slot + 8, slot + 16]
        .filter((bit) => (bits >>> (8 + bit)) & 1)
        .map((bit) => firstLeaf + bitCount((bits >>> 8) & ((1 << bit) - 1)));
      if (child !== undefined || leaves.length > 0)
        slots.push({ box: { min: corner(slot), max: corner(8 + slot) }, child, leaves });
    }
    return slots;
  }

  bounds(node: number): bounds.Bounds {
    return this.slots(node)
      .map((slot) => slot.box)
      .reduce(bounds.union);
  }
}
