import type { Size } from '../../geometry/pictures/raster-image.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { TextureHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import { allocatePages, type ArrayPage } from '../gpu/paged-array.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { OWNER } from './request.ts';

const BLOCK_SIDE = 8;

/** The sums over each pixel's paths, as in `shaders/trace/film.wesl`, and the textures that are made from them. */
export class Film implements Size {
  readonly width: number;
  readonly height: number;
  readonly blockCount: number;
  readonly #gpu: Gpu;
  readonly #handles = new HandleGroup();
  readonly #pages: readonly ArrayPage[];
  readonly #textures = new Map<string, TextureHandle>();

  /** `kernel` is any that reads the film. */
  constructor(gpu: Gpu, { width, height }: Size, kernel: Kernel) {
    this.#gpu = gpu;
    this.width = width;
    this.height = height;
    this.blockCount = Math.ceil(width / BLOCK_SIDE) * Math.ceil(height / BLOCK_SIDE);
    const stride = BLOCK_SIDE ** 2 * kernel.struct('FilmPixel').size;
    try {
      this.#pages = allocatePages({ length: this.blockCount, stride, pageBytes: gpu.memory.maxBindingSize }, (size) =>
        this.#handles.add(gpu.memory.createBuffer({ label: 'film', owner: OWNER, size })),
      );
    } catch (error) {
      this.release();
      throw error;
    }
  }

  /** rgba8unorm, in display space. */
  get picture(): TextureHandle {
    return this.texture('traced picture', 'rgba8unorm');
  }

  /** One of the film's size, made when it is first asked for. */
  texture(label: string, format: GPUTextureFormat): TextureHandle {
    if (!this.#textures.has(label)) {
      const { width, height } = this;
      const usage = GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_SRC;
      const texture = this.#gpu.memory.createTexture({ label, owner: OWNER, width, height, format, usage });
      this.#textures.set(label, this.#handles.add(texture));
    }
    return this.#textures.get(label)!;
  }

  /** Runs a kernel on the blocks from `from` up to `to`. Those beyond either end of the film are passed over. */
  dispatch(
    recorder: Recorder,
    kernel: Kernel,
    bindings: Bindings,
    from: number,
    to: number,
    blocksPerWorkgroup = 1,
  ): void {
    for (const page of this.#pages) {
      const first = Math.max(from, page.first);
      const count = Math.min(to, page.first + page.count) - first;
      if (count <= 0) continue;
      const filmBlocks = { sizePx: [this.width, this.height], first, count, firstOfPage: page.first };
      recorder.dispatch(
        kernel,
        { ...bindings, filmBlocks, filmPage: page.buffer },
        Math.ceil(count / blocksPerWorkgroup),
      );
    }
  }

  release(): void {
    this.#handles.release();
  }
}
