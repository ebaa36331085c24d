import { InvalidSizeError } from './errors.ts';
import { Handle, type BufferHandle, type TextureHandle } from './handle.ts';
import type { Kernel } from './kernels.ts';
import type { StructValue } from './struct-layout.ts';

/** Part of a buffer, in bytes. The offset is a multiple of 256. */
export class BufferRange {
  readonly buffer: BufferHandle;
  readonly offset: number;
  readonly size: number;

  constructor(buffer: BufferHandle, offset: number, size: number = buffer.size - offset) {
    this.buffer = buffer;
    this.offset = offset;
    this.size = size;
  }
}

/** The `GPU...` types are for what is not ours to manage: a canvas, a mip level, a library caller's buffer. */
export type Resource =
  | BufferHandle
  | TextureHandle
  | BufferRange
  | GPUBuffer
  | GPUTexture
  | GPUTextureView
  | GPUSampler;

/** By the names in the WGSL. A uniform may be plain values. Names that the kernel does not use are ignored. */
export type Bindings = Readonly<Record<string, Resource | StructValue | undefined>>;

/** Groups of destroyed resources stay until this is reached. They hold no memory, and their ids never come again. */
const MAX_CACHED = 4096;

/** Creating bind groups is most of a frame's CPU cost, and one frame binds what the last one did. */
export class BindGroupCache {
  readonly #device: GPUDevice;
  readonly #groups = new Map<string, GPUBindGroup>();
  readonly #foreignIds = new WeakMap<object, string>();
  #nextForeignId = 1;

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  /** `resources` are in the order of the group's bindings. */
  get(kernel: Kernel<unknown>, groupIndex: number, resources: readonly Resource[]): GPUBindGroup {
    let key = `${kernel.id}/${groupIndex}`;
    for (const resource of resources) key += `,${this.#keyOf(resource)}`;
    let group = this.#groups.get(key);
    if (!group) {
      const { layout, bindings } = kernel.groups[groupIndex];
      const entries = bindings.map(({ binding }, i) => ({ binding, resource: this.#unwrap(resources[i]) }));
      group = this.#device.createBindGroup({ label: kernel.name, layout, entries });
      if (this.#groups.size >= MAX_CACHED) this.#groups.clear();
      this.#groups.set(key, group);
    }
    return group;
  }

  #keyOf(resource: Resource): string | number {
    if (resource instanceof Handle) return resource.id;
    if (resource instanceof BufferRange) return `${resource.buffer.id}+${resource.offset}+${resource.size}`;
    if (!this.#foreignIds.has(resource)) this.#foreignIds.set(resource, `f${this.#nextForeignId++}`);
    return this.#foreignIds.get(resource)!;
  }

  #unwrap(resource: Resource): GPUBindingResource {
    if (resource instanceof BufferRange)
      return { buffer: resource.buffer.raw, offset: resource.offset, size: resource.size };
    const raw = resource instanceof Handle ? resource.raw : resource;
    if (raw instanceof GPUTexture) return raw.createView();
    if (!(raw instanceof GPUBuffer)) return raw;
    const limit = this.#device.limits.maxStorageBufferBindingSize;
    if (raw.size > limit) {
      throw new InvalidSizeError(
        `"${raw.label}" has ${raw.size} bytes, and this GPU's maxStorageBufferBindingSize is ${limit}`,
      );
    }
    return { buffer: raw };
  }
}
