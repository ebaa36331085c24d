import type { Bounds } from '../../geometry/bounds.ts';
import type { Vec3 } from '../../geometry/vec3.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Layout } from '../gpu/struct-layout.ts';

/** As in `shaders/bvh/node.wesl`. */
export const LEAF = 0x80000000;
export const NO_CHILD = 0xffffffff;

/** Keeps the pooled readback buffer small. */
const READ_BYTES = 2 ** 22;

/** A buffer of nodes, copied to the CPU. */
export class NodeList {
  readonly #layout: Layout;
  readonly #view: DataView;
  readonly #offsets: { readonly left: number; readonly right: number };

  static async read(gpu: Gpu, layout: Layout, nodes: BufferHandle): Promise<NodeList> {
    const bytes = new Uint8Array(nodes.size);
    for (let offset = 0; offset < nodes.size; offset += READ_BYTES) {
      bytes.set(new Uint8Array(await gpu.read(nodes, Math.min(READ_BYTES, nodes.size - offset), offset)), offset);
    }
    return new NodeList(layout, bytes.buffer);
  }

  private constructor(layout: Layout, bytes: ArrayBuffer) {
    this.#layout = layout;
    this.#view = new DataView(bytes);
    // Decoding millions of whole nodes is slow. A node whose every word holds its own offset tells where the links are.
    const offsets = Uint32Array.from({ length: layout.size / 4 }, (_, word) => 4 * word);
    this.#offsets = layout.read(new DataView(offsets.buffer), 0) as { left: number; right: number };
  }

  child(node: number, side: 'left' | 'right'): number {
    return this.#view.getUint32(node * this.#layout.size + this.#offsets[side], true);
  }

  bounds(node: number): Bounds {
    const { low, high } = this.#layout.read(this.#view, node * this.#layout.size) as { low: Vec3; high: Vec3 };
    return { min: low, max: high };
  }
}
