/** GPU memory that one frame after another reuses. Each part is made when it is first asked for. */
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle, TextureHandle } from '../gpu/handle.ts';
import type { TextureShape } from '../gpu/texture-size.ts';
import { SAMPLE_COUNT } from './pipelines.ts';

type Size = Pick<TextureShape, 'width' | 'height'>;

export class FrameMemory {
  readonly #gpu: Gpu;
  readonly #textures = new Map<string, TextureHandle>();
  readonly #buffers = new Map<string, BufferHandle>();

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
  }

  /** Multisampled, to be drawn into and then read. */
  attachment(label: string, { width, height }: Size, format: GPUTextureFormat): TextureHandle {
    return this.texture(label, { width, height, format, sampleCount: SAMPLE_COUNT }, GPUTextureUsage.RENDER_ATTACHMENT);
  }

  texture(label: string, shape: TextureShape, usage: number): TextureHandle {
    const known = this.#textures.get(label);
    if (known?.raw.width === shape.width && known.raw.height === shape.height) return known;
    known?.release();
    this.#textures.delete(label);
    const request = { ...shape, label, owner: 'frame', usage: usage | GPUTextureUsage.TEXTURE_BINDING };
    return this.#textures.set(label, this.#gpu.memory.createTexture(request)).get(label)!;
  }

  /** Written ahead of the submission. It has room for the whole of the array's buffer, so that filling more never allocates. */
  written(label: string, data: ArrayBufferView<ArrayBuffer>): BufferHandle {
    let buffer = this.#buffers.get(label);
    if (!buffer || buffer.size < data.byteLength) {
      const larger = this.#gpu.memory.createBuffer({ label, owner: 'meshes', size: data.buffer.byteLength });
      buffer?.release();
      this.#buffers.set(label, (buffer = larger));
    }
    this.#gpu.device.queue.writeBuffer(buffer.raw, 0, data);
    return buffer;
  }

  release(): void {
    for (const handle of [...this.#textures.values(), ...this.#buffers.values()]) handle.release();
    this.#textures.clear();
    this.#buffers.clear();
  }
}
