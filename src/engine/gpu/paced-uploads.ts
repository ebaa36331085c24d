import type { Gpu } from './gpu.ts';
import { HandleGroup } from './handle-group.ts';
import type { BufferHandle } from './handle.ts';
import type { BufferRequest } from './memory.ts';
import { promptly } from './prompt-reports.ts';

/** The page is held up while the browser copies a write: by about 10 ms for this much. */
const BYTES_AT_ONCE = 8 << 20;
/** The rest goes through a few buffers again and again. `writeBuffer` takes fresh memory, at under half the speed. */
const STAGING_BUFFERS = 4;
const PIECE_BYTES = 2 << 20;

interface Piece {
  readonly buffer: BufferHandle;
  readonly offset: number;
  readonly bytes: Uint8Array;
}

const twins = new WeakMap<ArrayBufferView, BufferHandle>();

/** Says that an array was read back from a buffer. While that buffer lives, uploading the array is a copy within the GPU. */
export function markAsReadFrom(array: ArrayBufferView, buffer: BufferHandle): void {
  twins.set(array, buffer);
}

/** Uploads of any size that leave the page responsive. The buffers exist at once, and are filled by `finish`. */
export class PacedUploads {
  readonly #gpu: Gpu;
  readonly #waiting: Piece[] = [];
  #written = 0;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
  }

  /** As `GpuMemory.upload`. `data` must stay as it is until `finish` resolves. */
  add(request: Omit<BufferRequest, 'size'>, data: ArrayBufferView<ArrayBuffer>): BufferHandle {
    const twin = twins.get(data);
    if (twin?.isAlive && twin.info().device === this.#gpu.device) {
      const copy = this.#gpu.memory.createBuffer({ ...request, size: data.byteLength });
      this.#gpu.submit('upload', (recorder) => recorder.copy(twin, copy, data.byteLength));
      return copy;
    }
    if (this.#written + data.byteLength <= BYTES_AT_ONCE || data.byteLength % 4 !== 0 || data.byteLength === 0) {
      this.#written += data.byteLength;
      return this.#gpu.memory.upload(request, data);
    }
    const buffer = this.#gpu.memory.createBuffer({ ...request, size: data.byteLength });
    for (let offset = 0; offset < data.byteLength; offset += PIECE_BYTES) {
      const length = Math.min(PIECE_BYTES, data.byteLength - offset);
      this.#waiting.push({ buffer, offset, bytes: new Uint8Array(data.buffer, data.byteOffset + offset, length) });
    }
    return buffer;
  }

  async finish(): Promise<void> {
    if (this.#waiting.length === 0) return;
    const { memory } = this.#gpu;
    const pieces = this.#waiting.splice(0).values();
    const usage = GPUBufferUsage.MAP_WRITE | GPUBufferUsage.COPY_SRC;
    const handles = new HandleGroup();
    try {
      const stagings = Array.from({ length: STAGING_BUFFERS }, () =>
        handles.add(memory.createBuffer({ label: 'upload', owner: 'scratch', size: PIECE_BYTES, usage })),
      );
      // A buffer that the driver refused must not be written to.
      await memory.settled();
      await Promise.all(stagings.map((staging) => this.#carry(pieces, staging)));
    } finally {
      handles.release();
    }
  }

  /** Takes the next piece whenever `staging` is free again. */
  async #carry(pieces: Iterable<Piece>, staging: BufferHandle): Promise<void> {
    for (const { buffer, offset, bytes } of pieces) {
      await promptly(this.#gpu.device, staging.raw.mapAsync(GPUMapMode.WRITE, 0, bytes.length));
      new Uint8Array(staging.raw.getMappedRange(0, bytes.length)).set(bytes);
      staging.raw.unmap();
      this.#gpu.submit('upload', (recorder) => recorder.copy(staging, buffer, bytes.length, 0, offset));
    }
  }
}
