import { BindGroupCache } from './bind-groups.ts';
import { summarizeAdapter, type AdapterSummary } from './device.ts';
import type { BufferHandle } from './handle.ts';
import { KernelCache } from './kernels.ts';
import { GpuMemory } from './memory.ts';
import { PassTimer, totalsByName, type PassTime } from './pass-timer.ts';
import { promptly } from './prompt-reports.ts';
import { Recorder, type RecorderServices } from './recorder.ts';
import { ScratchPool } from './scratch-pool.ts';
import { LaunchTuner, type TuningStore } from './tuner.ts';

export interface GpuOptions {
  /** In bytes. */
  readonly budget?: number;
  /** Where the tuner keeps its results between visits. */
  readonly tuningStore?: TuningStore;
}

/** Runtimes that share a device also share what has been compiled for it. */
const kernelsOfDevice = new WeakMap<GPUDevice, KernelCache>();

/** One device with what every engine needs around it. */
export class Gpu {
  readonly device: GPUDevice;
  readonly adapter: AdapterSummary;
  readonly memory: GpuMemory;
  readonly kernels: KernelCache;
  readonly tuner: LaunchTuner;
  /** For storage buffers that outlast a submission, in work that is repeated many times a second. */
  readonly scratch: ScratchPool;
  readonly #services: RecorderServices;
  readonly #querySet: GPUQuerySet | undefined;
  /** Of each profile under way, its submissions' times. */
  readonly #profiles = new Set<Promise<PassTime[]>[]>();
  #gathered: { readonly owner: object; readonly recorder: Recorder } | undefined;

  constructor(device: GPUDevice, { budget, tuningStore }: GpuOptions = {}) {
    const { STORAGE, INDIRECT, UNIFORM, QUERY_RESOLVE, MAP_READ, COPY_SRC, COPY_DST } = GPUBufferUsage;
    this.device = device;
    this.adapter = summarizeAdapter(device);
    this.memory = new GpuMemory(device, budget);
    this.kernels = kernelsOfDevice.get(device) ?? new KernelCache(device, this.adapter.name);
    kernelsOfDevice.set(device, this.kernels);
    this.tuner = new LaunchTuner(this.adapter.name, tuningStore);
    const bindGroups = new BindGroupCache(device);
    const pools = {
      scratch: new ScratchPool(
        this.memory,
        'scratch',
        STORAGE | INDIRECT | UNIFORM | QUERY_RESOLVE | COPY_SRC | COPY_DST,
      ),
      uniforms: new ScratchPool(this.memory, 'scratch', UNIFORM | COPY_DST),
      readback: new ScratchPool(this.memory, 'readback', MAP_READ | COPY_DST),
    };
    this.scratch = pools.scratch;
    this.#services = { device, memory: this.memory, bindGroups, pools };
    if (device.features.has('timestamp-query')) this.#querySet = PassTimer.createQuerySet(device);
  }

  /**
   * Submits what `record` records, and returns what it returns. It must not await: compile kernels first, and return
   * the promises of any reads. If it throws, nothing is submitted.
   */
  submit<Result>(label: string, record: (recorder: Recorder) => Result, { timed = false } = {}): Result {
    this.flush();
    const profiled = this.#profiles.size > 0;
    const timer = (timed || profiled) && this.#querySet ? new PassTimer(this.#querySet) : undefined;
    const recorder = new Recorder(this.#services, label, timer);
    let recorded = false;
    try {
      const result = record(recorder);
      if (profiled) {
        const times = recorder.passTimes();
        // A profile awaits it only later, and not at all if its work fails.
        times.catch(() => undefined);
        for (const profile of this.#profiles) profile.push(times);
      }
      recorded = true;
      return result;
    } finally {
      recorder.finish(recorded);
    }
  }

  /**
   * As `submit`, but the calls of one owner in a row share a submission, which costs more than a small dispatch does.
   * Any other work sends it first, so the order is kept. The owner must `flush` when it is done.
   */
  gather(owner: object, label: string, record: (recorder: Recorder) => void): void {
    if (this.#profiles.size > 0) return this.submit(label, record);
    if (this.#gathered?.owner !== owner) this.flush();
    this.#gathered ??= { owner, recorder: new Recorder(this.#services, label) };
    record(this.#gathered.recorder);
  }

  /** Submits what `gather` has recorded. */
  flush(): void {
    const gathered = this.#gathered;
    this.#gathered = undefined;
    gathered?.recorder.finish(true);
  }

  /**
   * The GPU time of each stage, over all that is submitted until `work` is done. Empty on a GPU without timers. Every
   * submission gains a readback, so time the work by the clock in another run.
   */
  async profile(work: () => unknown): Promise<PassTime[]> {
    const submissions: Promise<PassTime[]>[] = [];
    this.#profiles.add(submissions);
    try {
      await work();
    } finally {
      this.#profiles.delete(submissions);
    }
    return totalsByName((await Promise.all(submissions)).flat());
  }

  /** A buffer's bytes once all submitted work is done. It costs a round trip, so frames never wait for one. */
  read(buffer: BufferHandle, size: number = buffer.size, offset = 0): Promise<ArrayBuffer> {
    return this.submit('read', (recorder) => recorder.read(buffer, size, offset));
  }

  /** Resolves when all submitted work is done. */
  async finished(): Promise<void> {
    this.flush();
    await promptly(this.device, this.device.queue.onSubmittedWorkDone());
  }
}
