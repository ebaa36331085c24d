import { InvalidSizeError, OutOfMemoryError } from './errors.ts';
import { Handle, type BufferHandle, type TextureHandle } from './handle.ts';
import { promptly } from './prompt-reports.ts';
import { checkedTextureBytes, type TextureShape } from './texture-size.ts';

export interface Ownership {
  /** What it holds, for error messages and GPU debuggers. */
  readonly label: string;
  /** The line of the memory report that it counts under: "splats", "bvh". */
  readonly owner: string;
}

export interface BufferRequest extends Ownership {
  /** In bytes; rounded up to whole words. */
  readonly size: number;
  /** By default a storage buffer that can be copied from and to. */
  readonly usage?: GPUBufferUsageFlags;
}

export interface TextureRequest extends Ownership, TextureShape {
  readonly usage: GPUTextureUsageFlags;
}

export interface MemoryReport {
  readonly budget: number;
  /** Bytes held by handles, scratch in use included. */
  readonly used: number;
  /** Bytes of idle scratch, kept for reuse until `trim`. */
  readonly pooled: number;
  /** Bytes released, and waiting for the GPU to finish with them. */
  readonly retiring: number;
  /** The most that `used` and `pooled` have been together. */
  readonly peak: number;
  /** The shares of `used`, largest first. */
  readonly owners: readonly { readonly owner: string; readonly bytes: number; readonly count: number }[];
}

interface Pool {
  readonly idle: readonly BufferHandle[];
  trim(): void;
}

export const USUAL_SCRATCH_SLACK = 2;

const GIB = 2 ** 30;
const megabytes = (bytes: number): string => `${Math.ceil(bytes / 2 ** 20)} MB`;

/** WebGPU does not tell how much memory a card has; its largest buffer is the best hint. */
const defaultBudget = (limits: GPUSupportedLimits): number =>
  Math.min(16 * GIB, Math.max(2 * GIB, 4 * limits.maxBufferSize));

/** Every allocation on a device: labelled, counted against a budget, and destroyed only once the GPU is done with it. */
export class GpuMemory {
  budget: number;
  /** A request for scratch takes an idle buffer of up to this many times its size. */
  scratchSlack: number = USUAL_SCRATCH_SLACK;
  /** The most bytes that one storage binding can hold. */
  readonly maxBindingSize: number;
  /** Called when anything is allocated or released. */
  onChange: (() => void) | undefined;
  /** Called before a request is refused, for as long as it returns true to say that it has released something. */
  evict: (() => boolean) | undefined;
  readonly #device: GPUDevice;
  readonly #live = new Set<BufferHandle | TextureHandle>();
  readonly #waiting = new Set<Promise<void>>();
  readonly #justRetired: { readonly resource: GPUBuffer | GPUTexture; readonly size: number }[] = [];
  #failure: OutOfMemoryError | undefined;
  #everRefused = false;
  readonly #pools: Pool[] = [];
  #bytes = 0;
  #retiring = 0;
  #peak = 0;

  constructor(device: GPUDevice, budget: number = defaultBudget(device.limits)) {
    this.#device = device;
    this.budget = budget;
    const { maxStorageBufferBindingSize, maxBufferSize } = device.limits;
    this.maxBindingSize = Math.min(maxStorageBufferBindingSize, maxBufferSize);
  }

  /** The buffer starts as zeros. */
  createBuffer({ label, owner, size, usage }: BufferRequest): BufferHandle {
    if (!Number.isSafeInteger(size) || size <= 0) throw new InvalidSizeError(`"${label}" cannot have ${size} bytes`);
    const limit = this.#device.limits.maxBufferSize;
    if (size > limit) {
      throw new InvalidSizeError(
        `"${label}" needs ${megabytes(size)}, and this GPU's maxBufferSize is ${megabytes(limit)}`,
      );
    }
    const padded = Math.ceil(size / 4) * 4;
    usage ??= GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    return this.#allocate({ label, owner }, padded, () => this.#device.createBuffer({ label, size: padded, usage }));
  }

  /** A buffer that holds a copy of `data`. Empty data gets 16 bytes, so that it can still be bound. */
  upload(request: Omit<BufferRequest, 'size'>, data: ArrayBufferView<ArrayBuffer>): BufferHandle {
    const handle = this.createBuffer({ ...request, size: data.byteLength || 16 });
    const whole = data.byteLength - (data.byteLength % 4);
    this.#device.queue.writeBuffer(handle.raw, 0, data.buffer, data.byteOffset, whole);
    if (whole < data.byteLength) {
      const tail = new Uint8Array(4);
      tail.set(new Uint8Array(data.buffer, data.byteOffset + whole, data.byteLength - whole));
      this.#device.queue.writeBuffer(handle.raw, whole, tail);
    }
    return handle;
  }

  createTexture(request: TextureRequest): TextureHandle {
    const { label, width, height, layers = 1, format, usage, mipLevelCount, sampleCount } = request;
    const descriptor = { label, size: [width, height, layers], format, usage, mipLevelCount, sampleCount };
    const size = checkedTextureBytes(label, request, this.#device.limits);
    return this.#allocate(request, size, () => this.#device.createTexture(descriptor));
  }

  /** Registers a pool whose idle buffers are given up before a request is refused. */
  addPool(pool: Pool): void {
    this.#pools.push(pool);
  }

  /** Gives up all idle scratch. */
  trim(): void {
    for (const pool of this.#pools) pool.trim();
  }

  /**
   * Resolves when the driver has answered for every allocation so far and released ones are destroyed. The driver's
   * refusal comes later than the call that caused it, so this is where it is thrown.
   */
  async settled(): Promise<void> {
    await Promise.all(this.#waiting);
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) throw failure;
  }

  /** Throws the driver's refusal of any of these, which `settled` then does not repeat. */
  requireGranted(handles: Iterable<BufferHandle | TextureHandle>): void {
    for (const { refusal } of handles) {
      if (!refusal) continue;
      this.#failure = undefined;
      throw refusal;
    }
  }

  /** Whether a WebGPU error only follows from a refusal, which the work that met it reports. */
  explains({ message }: GPUError): boolean {
    return this.#everRefused && /invalid due to a previous error|^\[Invalid /i.test(message);
  }

  report(): MemoryReport {
    const totals = new Map<string, { owner: string; bytes: number; count: number }>();
    const idle = new Set<BufferHandle | TextureHandle>(this.#pools.flatMap((pool) => pool.idle));
    for (const { owner, size } of [...this.#live].filter((handle) => !idle.has(handle))) {
      const total = totals.get(owner) ?? { owner, bytes: 0, count: 0 };
      totals.set(owner, { owner, bytes: total.bytes + size, count: total.count + 1 });
    }
    const pooled = [...idle].reduce((sum, buffer) => sum + buffer.size, 0);
    const owners = [...totals.values()].sort((a, b) => b.bytes - a.bytes);
    return {
      budget: this.budget,
      used: this.#bytes - pooled,
      pooled,
      retiring: this.#retiring,
      peak: this.#peak,
      owners,
    };
  }

  resetPeak(): void {
    this.#peak = this.#bytes;
  }

  #allocate<Resource extends GPUBuffer | GPUTexture>(
    { label, owner }: Ownership,
    size: number,
    create: () => Resource,
  ): Handle<Resource> {
    if (this.#bytes + size > this.budget) this.trim();
    while (this.#bytes + size > this.budget && this.evict?.());
    if (this.#bytes + size > this.budget) {
      throw new OutOfMemoryError(
        `Not enough GPU memory: "${label}" needs ${megabytes(size)}, and ${megabytes(this.#bytes)} of the budget of ${megabytes(this.budget)} are in use`,
      );
    }
    this.#device.pushErrorScope('out-of-memory');
    const resource = create();
    this.#track(
      this.#device.popErrorScope().then((error) => {
        if (!error) return;
        handle.refusal = new OutOfMemoryError(`The GPU has no ${megabytes(size)} left for "${label}"`);
        this.#failure ??= handle.refusal;
        this.#everRefused = true;
      }),
    );
    const handle: Handle<Resource> = new Handle(resource, { label, owner, size, device: this.#device }, () => {
      this.#live.delete(handle as BufferHandle | TextureHandle);
      this.#retire(resource, size);
    });
    this.#live.add(handle as BufferHandle | TextureHandle);
    this.#bytes += size;
    this.#peak = Math.max(this.#peak, this.#bytes);
    this.onChange?.();
    return handle;
  }

  #retire(resource: GPUBuffer | GPUTexture, size: number): void {
    this.#bytes -= size;
    this.#retiring += size;
    this.onChange?.();
    if (this.#justRetired.push({ resource, size }) === 1) this.#track(this.#destroyRetired());
  }

  /** All that is released in one go shares one wait for the GPU. */
  async #destroyRetired(): Promise<void> {
    await Promise.resolve();
    const retired = this.#justRetired.splice(0);
    await promptly(this.#device, this.#device.queue.onSubmittedWorkDone()).finally(() => {
      for (const { resource, size } of retired) {
        resource.destroy();
        this.#retiring -= size;
      }
    });
  }

  #track(work: Promise<unknown>): void {
    // These reject only when the device is lost, which `device.lost` reports.
    const forget = (): void => void this.#waiting.delete(tracked);
    const tracked: Promise<void> = work.then(forget, forget);
    this.#waiting.add(tracked);
  }
}
