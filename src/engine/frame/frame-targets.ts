import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle, TextureHandle } from '../gpu/handle.ts';
import { tileGrid } from '../splats/tiles.ts';

/** What frames of one size are drawn into. Each part is made when it is first asked for. */
export class FrameTargets {
  readonly width: number;
  readonly height: number;
  readonly #gpu: Gpu;
  readonly #handles = new HandleGroup();
  readonly #textures = new Map<string, TextureHandle>();
  #tileCounts: BufferHandle | undefined;

  constructor(gpu: Gpu, width: number, height: number) {
    this.#gpu = gpu;
    this.width = width;
    this.height = height;
  }

  get color(): TextureHandle {
    return this.#texture('frame colour', 'rgba8unorm');
  }

  /** The picture that a heat map is laid over. */
  get untinted(): TextureHandle {
    return this.#texture('frame under the heat map', 'rgba8unorm');
  }

  get depth(): TextureHandle {
    return this.#texture('frame depth', 'r32float');
  }

  get slots(): TextureHandle {
    return this.#texture('frame splat slots', 'r32uint');
  }

  get tileCounts(): BufferHandle {
    const { columns, rows } = tileGrid(this);
    const request = { label: 'tile counts', owner: 'frame', size: 3 * 4 * columns * rows };
    return (this.#tileCounts ??= this.#handles.add(this.#gpu.memory.createBuffer(request)));
  }

  release(): void {
    this.#handles.release();
  }

  #texture(label: string, format: GPUTextureFormat): TextureHandle {
    let texture = this.#textures.get(label);
    if (!texture) {
      const usage = GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_SRC;
      const { width, height } = this;
      texture = this.#handles.add(
        this.#gpu.memory.createTexture({ label, owner: 'frame', width, height, format, usage }),
      );
      this.#textures.set(label, texture);
    }
    return texture;
  }
}
