import { BufferRange, type Resource } from '../gpu/bind-groups.ts';
import { Handle, type BufferHandle, type TextureHandle } from '../gpu/handle.ts';
import type { RenderKernel } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';

/**
 * A bind group whose resources never change. It is made once for each pipeline, which spares every later draw the
 * recorder's look-ups. Its owner must keep the resources alive.
 */
export class LastingBindings {
  readonly resources: Readonly<Record<string, Resource>>;
  readonly #group: number;
  readonly #made = new Map<RenderKernel, GPUBindGroup>();

  constructor(group: number, resources: Readonly<Record<string, Resource>>) {
    this.#group = group;
    this.resources = resources;
  }

  /** What its owner must keep alive. */
  get handles(): (BufferHandle | TextureHandle)[] {
    return Object.values(this.resources)
      .map((resource) => (resource instanceof BufferRange ? resource.buffer : resource))
      .filter((resource) => resource instanceof Handle);
  }

  with(replaced: Readonly<Record<string, Resource>>): LastingBindings {
    return new LastingBindings(this.#group, { ...this.resources, ...replaced });
  }

  bind(recorder: Recorder, pass: GPURenderPassEncoder, kernel: RenderKernel): void {
    if (this.#group >= kernel.groups.length) return;
    let made = this.#made.get(kernel);
    if (!made) this.#made.set(kernel, (made = recorder.bindGroup(kernel, this.#group, this.resources)));
    pass.setBindGroup(this.#group, made);
  }
}
