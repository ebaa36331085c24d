import type { WorkControl } from '../../geometry/work/control.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { ComputeRequest } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { submitSliced } from '../gpu/slices.ts';
import { prepareScan } from '../primitives/scan.ts';
import { TooLargeError } from './errors.ts';
import { remeshKernel, type KernelName } from './kernels.ts';

const OWNER = 'remesh';
/** As in `shaders/remesh/slice.wesl`. */
export const THREADS = 64;
/** For what submissions take from the pools: uniforms, the sums of a scan, and counts read back. */
const RESERVE_BYTES = 2 ** 20;

export interface Launch {
  /** One of the remesher's, or any other that takes its items from `slice.wesl`. */
  readonly kernel: KernelName | ComputeRequest;
  /** One thread each. */
  readonly items: number;
  /** About how many point-triangle distances an item is worth. */
  readonly cost?: number;
  /** How much of the whole run's progress it is. */
  readonly share?: number;
}

/** Where each item's outputs start, with the total as a last entry. */
export interface Starts {
  readonly starts: BufferHandle;
  readonly total: number;
}

/** One run's buffers and progress. Whatever happens, `release` frees all that it allocated. */
export class Workspace {
  readonly gpu: Gpu;
  readonly #control: WorkControl;
  readonly #buffers = new Set<BufferHandle>();
  #progress = 0;

  constructor(gpu: Gpu, control: WorkControl = {}) {
    this.gpu = gpu;
    this.#control = control;
  }

  /** Bytes of the budget that are not in use. */
  get freeBytes(): number {
    const { budget, used } = this.gpu.memory.report();
    return budget - used - RESERVE_BYTES;
  }

  /** Zeros. */
  buffer(label: string, size: number, usage?: GPUBufferUsageFlags): BufferHandle {
    this.#checkFits(size);
    return this.#keep(this.gpu.memory.createBuffer({ label, owner: OWNER, size: Math.max(size, 16), usage }));
  }

  upload(label: string, data: ArrayBufferView<ArrayBuffer>, usage?: GPUBufferUsageFlags): BufferHandle {
    this.#checkFits(data.byteLength);
    return this.#keep(this.gpu.memory.upload({ label, owner: OWNER, usage }, data));
  }

  free(...buffers: BufferHandle[]): void {
    for (const buffer of buffers) if (this.#buffers.delete(buffer)) buffer.release();
  }

  release(): void {
    this.free(...this.#buffers);
  }

  /** Short work is only queued. Longer work is cut into measured submissions, and can be cancelled between them. */
  async run({ kernel: name, items, cost = 8, share = 0 }: Launch, bindings: Bindings): Promise<void> {
    const { gpu } = this;
    const { signal, onProgress } = this.#control;
    const kernel = await (typeof name === 'string' ? remeshKernel(gpu, name) : gpu.kernels.compute(name));
    signal?.throwIfAborted();
    const record = (recorder: Recorder, first: number, count: number): void =>
      recorder.dispatch(kernel, { ...bindings, slice: { first, count } }, Math.ceil(count / THREADS));
    const before = this.#progress;
    const report = (fraction: number): void => onProgress?.((this.#progress = Math.min(1, before + share * fraction)));
    const label = kernel.pipeline.label;
    const firstSlice = Math.ceil((gpu.adapter.software ? 2 ** 19 : 2 ** 25) / cost);
    if (items > firstSlice) {
      await submitSliced(gpu, { label, total: items, firstSlice, signal, onProgress: report }, record);
    } else {
      gpu.submit(label, (recorder) => record(recorder, 0, items));
      report(1);
    }
  }

  /** A buffer for a kernel to write a count per item into, for `scan`. */
  counts(items: number): BufferHandle {
    return this.buffer('counts', 4 * (items + 1));
  }

  /** Turns counts into starts, and frees them. */
  async scan(label: string, counts: BufferHandle, items: number): Promise<BufferHandle> {
    const scan = await prepareScan(this.gpu);
    const starts = this.buffer(label, counts.size);
    this.gpu.submit(label, (recorder) => scan(recorder, { input: counts, output: starts, count: items + 1 }));
    this.free(counts);
    return starts;
  }

  /** Runs a kernel that writes `counts`, and waits for their sum. */
  async count(label: string, launch: Launch, bindings: Bindings): Promise<Starts> {
    const counts = this.counts(launch.items);
    await this.run(launch, { ...bindings, counts });
    const starts = await this.scan(label, counts, launch.items);
    return { starts, total: new Uint32Array(await this.read(starts, 4, 4 * launch.items))[0] };
  }

  /** Throws the driver's refusal of an allocation rather than return what was computed without it. */
  async read(buffer: BufferHandle, size: number, offset = 0): Promise<ArrayBuffer> {
    const [bytes] = await Promise.all([this.gpu.read(buffer, size, offset), this.gpu.memory.settled()]);
    this.#control.signal?.throwIfAborted();
    return bytes;
  }

  #keep(buffer: BufferHandle): BufferHandle {
    this.#buffers.add(buffer);
    return buffer;
  }

  #checkFits(size: number): void {
    const { maxBindingSize } = this.gpu.memory;
    if (size > maxBindingSize) throw new TooLargeError(BINDING_LIMIT, size / maxBindingSize);
    const { freeBytes } = this;
    if (size <= freeBytes) return;
    const held = [...this.#buffers].reduce((sum, buffer) => sum + buffer.size, 0);
    throw new TooLargeError(BUDGET_LIMIT, (held + size) / Math.max(1, held + freeBytes));
  }
}

export const BINDING_LIMIT = "this GPU's maxStorageBufferBindingSize";
export const BUDGET_LIMIT = 'the GPU memory that is free';
