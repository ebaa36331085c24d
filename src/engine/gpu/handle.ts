import { type OutOfMemoryError, UseAfterReleaseError } from './errors.ts';

export interface HandleInfo {
  readonly label: string;
  readonly owner: string;
  readonly device: GPUDevice;
  readonly size: number;
  readonly properties: {
    readonly kind: 'buffer' | 'texture';
    readonly usage: number;
    readonly format?: GPUTextureFormat;
  };
  readonly referenceCount: number;
}

export interface HandleDescription {
  readonly label: string;
  readonly owner: string;
  readonly device: GPUDevice;
  readonly size: number;
}

let nextId = 1;

/** A counted reference to a buffer or a texture. It starts with one reference, its creator's. */
export class Handle<Resource extends GPUBuffer | GPUTexture> {
  /** Never reused, so caches may key by it. */
  readonly id: number = nextId++;
  readonly label: string;
  readonly owner: string;
  /** In bytes. */
  readonly size: number;
  /** Set a moment after its creation if the driver had no room for it. A submission that uses it then does nothing. */
  refusal: OutOfMemoryError | undefined;
  readonly #device: GPUDevice;
  readonly #resource: Resource;
  readonly #onLastRelease: () => void;
  #references = 1;

  constructor(resource: Resource, description: HandleDescription, onLastRelease: () => void) {
    this.label = description.label;
    this.owner = description.owner;
    this.size = description.size;
    this.#device = description.device;
    this.#resource = resource;
    this.#onLastRelease = onLastRelease;
  }

  /** The WebGPU object itself. Do not keep it longer than the handle. */
  get raw(): Resource {
    this.#checkAlive('used');
    return this.#resource;
  }

  /** Whether anyone still holds a reference. */
  get isAlive(): boolean {
    return this.#references > 0;
  }

  retain(): this {
    this.#checkAlive('retained');
    this.#references++;
    return this;
  }

  release(): void {
    this.#checkAlive('released');
    if (--this.#references === 0) this.#onLastRelease();
  }

  info(): HandleInfo {
    const resource: GPUBuffer | GPUTexture = this.raw;
    const properties: HandleInfo['properties'] =
      'format' in resource
        ? { kind: 'texture', usage: resource.usage, format: resource.format }
        : { kind: 'buffer', usage: resource.usage };
    const { label, owner, size } = this;
    return { label, owner, size, device: this.#device, properties, referenceCount: this.#references };
  }

  #checkAlive(verb: string): void {
    if (this.#references === 0) {
      throw new UseAfterReleaseError(`"${this.label}" of ${this.owner} was ${verb} after its last release`);
    }
  }
}

export type BufferHandle = Handle<GPUBuffer>;
export type TextureHandle = Handle<GPUTexture>;
