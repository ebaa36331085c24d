import type { Gpu } from './gpu.ts';
import type { BufferHandle } from './handle.ts';
import type { BufferRequest } from './memory.ts';

/** The page is held up while the browser copies a write: by about 10 ms for this much. */
const BYTES_AT_ONCE = 8 << 20;

/** Uploads of any size that leave the page responsive. The buffers exist at once, and are filled by `finish`. */
export class PacedUploads {
  readonly #gpu: Gpu;
  readonly #waiting: { buffer: BufferHandle; data: ArrayBufferView<ArrayBuffer> }[] = [];
  #written = 0;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
  }

  /** As `GpuMemory.upload`. `data` must stay as it is until `finish` resolves. */
  add(request: Omit<BufferRequest, 'size'>, data: ArrayBufferView<ArrayBuffer>): BufferHandle {
    if (this.#written + data.byteLength <= BYTES_AT_ONCE || data.byteLength % 4 !== 0 || data.byteLength === 0) {
      this.#written += data.byteLength;
      return this.#gpu.memory.upload(request, data);
    }
    const buffer = this.#gpu.memory.createBuffer({ ...request, size: data.byteLength });
    this.#waiting.push({ buffer, data });
    return buffer;
  }

  /** Waiting for the GPU between pieces also keeps the browser from staging a second copy of everything. */
  async finish(): Promise<void> {
    // A buffer that the driver refused must not be written to.
    if (this.#waiting.length > 0) await this.#gpu.memory.settled();
    let previous: Promise<void> | undefined;
    for (const { buffer, data } of this.#waiting.splice(0)) {
      for (let at = 0; at < data.byteLength; at += BYTES_AT_ONCE) {
        const length = Math.min(BYTES_AT_ONCE, data.byteLength - at);
        this.#gpu.device.queue.writeBuffer(buffer.raw, at, data.buffer, data.byteOffset + at, length);
        if ((this.#written += length) < BYTES_AT_ONCE) continue;
        this.#written = 0;
        const done = this.#gpu.finished();
        await previous;
        previous = done;
      }
    }
    await previous;
  }
}
