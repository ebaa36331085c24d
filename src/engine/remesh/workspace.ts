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

export interface WorkspaceControl extends WorkControl {
  /** Such a run follows many times a second, so it borrows its buffers. They stay pooled until the memory is trimmed. */
  readonly repeats?: boolean;
  /** A run like it took a moment, so none of its work is cut into measured submissions. */
  readonly isQuick?: boolean;
}

/** Freed buffers live until the commands that use them are submitted. This share of the budget may wait so, up to so many bytes. */
const MOST_WAITING = { share: 1 / 256, bytes: 2 ** 24 };

/** One run's buffers and progress. Whatever happens, `release` frees all that it allocated. */
export class Workspace {
  readonly gpu: Gpu;
  readonly #control: WorkspaceControl;
  readonly #buffers = new Set<BufferHandle>();
  readonly #borrowed = new Set<BufferHandle>();
  /** Since its last submission: the cost of what it has recorded, and the bytes that it has freed. */
  #waiting = { cost: 0, bytes: 0 };
  #progress = 0;

  constructor(gpu: Gpu, control: WorkspaceControl = {}) {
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
    const { gpu } = this;
    if (!this.#control.repeats || usage !== undefined)
      return this.#keep(gpu.memory.createBuffer({ label, owner: OWNER, size: Math.max(size, 16), usage }));
    const buffer = this.#keep(gpu.scratch.take(label, Math.max(size, 16)));
    this.#borrowed.add(buffer);
    gpu.gather(this, label, (recorder) => recorder.clear(buffer));
    return buffer;
  }

  upload(label: string, data: ArrayBufferView<ArrayBuffer>, usage?: GPUBufferUsageFlags): BufferHandle {
    this.#checkFits(data.byteLength);
    return this.#keep(this.gpu.memory.upload({ label, owner: OWNER, usage }, data));
  }

  free(...buffers: BufferHandle[]): void {
    for (const buffer of buffers.filter((each) => this.#buffers.delete(each))) {
      if (this.#borrowed.delete(buffer)) {
        this.gpu.scratch.giveBack(buffer);
      } else {
        this.#waiting.bytes += buffer.size;
        buffer.release();
      }
    }
    if (this.#waiting.bytes > Math.min(MOST_WAITING.bytes, MOST_WAITING.share * this.gpu.memory.budget)) this.#flush();
  }

  release(): void {
    this.#flush();
    this.free(...this.#buffers);
  }

  /** Short work is only queued. Longer work is cut into measured submissions, and can be cancelled between them. */
  async run({ kernel: name, items, cost = 8, share = 0 }: Launch, bindings: Bindings): Promise<void> {
    const { gpu } = this;
    const { signal, onProgress, isQuick } = this.#control;
    const kernel = await (typeof name === 'string' ? remeshKernel(gpu, name) : gpu.kernels.compute(name));
    signal?.throwIfAborted();
    const record = (recorder: Recorder, first: number, count: number): void =>
      recorder.dispatch(kernel, { ...bindings, slice: { first, count } }, Math.ceil(count / THREADS));
    const before = this.#progress;
    const report = (fraction: number): void => onProgress?.((this.#progress = Math.min(1, before + share * fraction)));
    const label = kernel.pipeline.label;
    const safeCost = gpu.adapter.software ? 2 ** 19 : 2 ** 25;
    const firstSlice = Math.ceil(safeCost / cost);
    if (items > firstSlice && !isQuick) {
      await submitSliced(gpu, { label, total: items, firstSlice, signal, onProgress: report }, record);
    } else {
      if (this.#waiting.cost + items * cost > safeCost) this.#flush();
      this.#waiting.cost += items * cost;
      gpu.gather(this, label, (recorder) => record(recorder, 0, items));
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
    const starts = this.buffer(label, 4 * (items + 1));
    this.gpu.gather(this, label, (recorder) => scan(recorder, { input: counts, output: starts, count: items + 1 }));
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

  #flush(): void {
    this.#waiting = { cost: 0, bytes: 0 };
    this.gpu.flush();
  }

  #keep(buffer: BufferHandle): BufferHandle {
    this.#buffers.add(buffer);
    return buffer;
  }

  #checkFits(size: number): void {
    const { maxBindingSize } = this.gpu.memory;
    if (size > maxBindingSize) throw new TooLargeError(BINDING_LIMIT, size / maxBindingSize);
    if (size <= this.freeBytes) return;
    this.#flush();
    const { freeBytes } = this;
    if (size <= freeBytes) return;
    const held = [...this.#buffers].reduce((sum, buffer) => sum + buffer.size, 0);
    throw new TooLargeError(BUDGET_LIMIT, (held + size) / Math.max(1, held + freeBytes));
  }
}

export const BINDING_LIMIT = "this GPU's maxStorageBufferBindingSize";
export const BUDGET_LIMIT = 'the GPU memory that is free';
