import { BufferRange, type BindGroupCache, type Bindings, type Resource } from './bind-groups.ts';
import { Handle, type BufferHandle, type TextureHandle } from './handle.ts';
import type { Kernel, RenderKernel } from './kernels.ts';
import type { GpuMemory } from './memory.ts';
import type { PassTime, PassTimer } from './pass-timer.ts';
import { promptly } from './prompt-reports.ts';
import type { ScratchPool } from './scratch-pool.ts';
import type { StructValue } from './struct-layout.ts';
import { bytesPerTexel } from './texture-size.ts';
import { UniformArena } from './uniform-arena.ts';

/** What the recorders of one device share. */
export interface RecorderServices {
  readonly device: GPUDevice;
  readonly memory: GpuMemory;
  readonly bindGroups: BindGroupCache;
  readonly pools: Readonly<Record<'scratch' | 'uniforms' | 'readback', ScratchPool>>;
}

/**
 * A plain number is folded into rows of `WORKGROUPS_PER_ROW`, to pass the limit of 65,535 a dimension. The kernel gets
 * it back from `workgroupIndex` in `shaders/gpu/dispatch.wesl`, and must ignore the surplus of the last row.
 *
 * Where the count is only on the GPU, dispatch for the capacity and return early: Chrome validates an
 * indirect dispatch with a pass of its own, which was measured at about 1 ms of CPU time per submission.
 */
export type Workgroups = number | readonly [number, number, number?];

const WORKGROUPS_PER_ROW = 4096;

export function workgroupRows(count: number): [perRow: number, rows: number] {
  return [Math.min(count, WORKGROUPS_PER_ROW), Math.ceil(count / WORKGROUPS_PER_ROW)];
}

/** Records one submission. It keeps every handle that it was given alive until then. Get one from `Gpu.submit`. */
export class Recorder {
  readonly #services: RecorderServices;
  readonly #encoder: GPUCommandEncoder;
  readonly #timer: PassTimer | undefined;
  readonly #uniforms: UniformArena;
  readonly #held = new Set<BufferHandle | TextureHandle>();
  readonly #scratch = new Set<BufferHandle>();
  readonly #reads: ((submitted: boolean) => void)[] = [];
  #stage: string;
  #computePass: GPUComputePassEncoder | undefined;

  constructor(services: RecorderServices, label: string, timer?: PassTimer) {
    this.#services = services;
    this.#encoder = services.device.createCommandEncoder({ label });
    this.#uniforms = new UniformArena(services.pools.uniforms);
    this.#timer = timer;
    this.#stage = label;
  }

  /** Names the work that follows, for the timers. */
  stage(name: string): void {
    if (this.#timer && name !== this.#stage) this.#endComputePass();
    this.#stage = name;
  }

  /** For commands that have no method here. Pass their handles through `use`. */
  get encoder(): GPUCommandEncoder {
    this.#endComputePass();
    return this.#encoder;
  }

  use<Raw extends GPUBuffer | GPUTexture>(handle: Handle<Raw>): Raw {
    const held = handle as BufferHandle | TextureHandle;
    if (!this.#held.has(held)) this.#held.add(held.retain());
    return handle.raw;
  }

  /** A pooled storage buffer of at least `size` bytes and arbitrary content, until `free` or the submission's end. */
  scratch(label: string, size: number): BufferHandle {
    const buffer = this.#services.pools.scratch.take(label, size);
    this.#scratch.add(buffer);
    return buffer;
  }

  /** Lets later commands reuse these scratch buffers. */
  free(...buffers: BufferHandle[]): void {
    for (const buffer of buffers) if (this.#scratch.delete(buffer)) this.#services.pools.scratch.giveBack(buffer);
  }

  /** Frees the scratch that `record` takes as soon as it returns. */
  withScratch(record: () => void): void {
    const before = new Set(this.#scratch);
    record();
    this.free(...[...this.#scratch].filter((buffer) => !before.has(buffer)));
  }

  dispatch(kernel: Kernel, bindings: Bindings, workgroups: Workgroups): void {
    if (workgroups === 0) return;
    const pass = (this.#computePass ??= this.#encoder.beginComputePass(this.#passDescriptor()));
    pass.setPipeline(kernel.pipeline);
    kernel.groups.forEach((_, group) => pass.setBindGroup(group, this.bindGroup(kernel, group, bindings)));
    if (typeof workgroups === 'number') {
      pass.dispatchWorkgroups(...workgroupRows(workgroups));
    } else {
      pass.dispatchWorkgroups(...workgroups);
    }
  }

  renderPass(descriptor: GPURenderPassDescriptor, draw: (pass: GPURenderPassEncoder) => void): void {
    const pass = this.encoder.beginRenderPass({ ...this.#passDescriptor(), ...descriptor });
    draw(pass);
    pass.end();
  }

  bindGroup(kernel: Kernel | RenderKernel, group: number, bindings: Bindings): GPUBindGroup {
    const resources = kernel.groups[group].bindings.map(({ name, uniform }): Resource => {
      const value = bindings[name];
      if (value === undefined) throw new TypeError(`${kernel.name} needs the binding "${name}"`);
      if (value instanceof Handle) this.use<GPUBuffer | GPUTexture>(value);
      else if (value instanceof BufferRange) this.use(value.buffer);
      else if (uniform && !(value instanceof GPUBuffer)) return this.#uniforms.add(uniform, value as StructValue);
      return value as Resource;
    });
    return this.#services.bindGroups.get(kernel, group, resources);
  }

  clear(buffer: BufferHandle, offset = 0, size: number = buffer.size - offset): void {
    this.encoder.clearBuffer(this.use(buffer), offset, size);
  }

  copy(from: BufferHandle, to: BufferHandle, size: number, fromOffset = 0, toOffset = 0): void {
    this.encoder.copyBufferToBuffer(this.use(from), fromOffset, this.use(to), toOffset, size);
  }

  /** The buffer's bytes as they are at this point of the submission. */
  read(buffer: BufferHandle, size: number = buffer.size, offset = 0): Promise<ArrayBuffer> {
    if (size === 0) return Promise.resolve(new ArrayBuffer(0));
    return this.#readThrough(size, (staging) => this.copy(buffer, staging, size, offset));
  }

  /** A rectangle of texels, by default all, in rows without padding. */
  async readTexture(
    texture: TextureHandle,
    { x = 0, y = 0, width = texture.raw.width, height = texture.raw.height } = {},
  ): Promise<ArrayBuffer> {
    const rowBytes = width * bytesPerTexel(texture.raw.format);
    const bytesPerRow = Math.ceil(rowBytes / 256) * 256;
    const padded = await this.#readThrough(bytesPerRow * height, (staging) => {
      const source = { texture: this.use(texture), origin: [x, y] };
      this.encoder.copyTextureToBuffer(source, { buffer: staging.raw, bytesPerRow }, [width, height]);
    });
    const rows = new Uint8Array(rowBytes * height);
    for (let row = 0; row < height; row++)
      rows.set(new Uint8Array(padded, row * bytesPerRow, rowBytes), row * rowBytes);
    return rows.buffer;
  }

  /** The GPU time of each stage recorded so far. Empty unless the submission is timed and the GPU has timers. */
  async passTimes(): Promise<PassTime[]> {
    const timer = this.#timer;
    if (!timer?.queryCount) return [];
    const size = 8 * timer.queryCount;
    const resolved = this.scratch('timestamps', size);
    this.encoder.resolveQuerySet(timer.querySet, 0, timer.queryCount, resolved.raw, 0);
    return timer.times(await this.read(resolved, size));
  }

  /** Calls `note` when the commands are submitted, and never if they are thrown away. */
  onceSubmitted(note: () => void): void {
    this.#reads.push((submitted) => submitted && note());
  }

  /** Submits the commands or throws them away, and lets go of everything they held. */
  finish(submit: boolean): void {
    const { queue } = this.#services.device;
    if (submit) {
      this.#uniforms.upload(queue);
      queue.submit([this.encoder.finish()]);
    }
    for (const read of this.#reads) read(submit);
    this.#uniforms.release();
    this.free(...this.#scratch);
    for (const handle of this.#held) handle.release();
  }

  #readThrough(size: number, fill: (staging: BufferHandle) => void): Promise<ArrayBuffer> {
    const pool = this.#services.pools.readback;
    const staging = pool.take('readback', size);
    // What was computed without a buffer that the driver refused must never pass for a result.
    const check = (): void => this.#services.memory.requireGranted([staging, ...this.#held]);
    const bytes = new Promise<ArrayBuffer>((resolve) => {
      // A discarded submission leaves its reads unsettled: the error that discarded it is the one to report.
      this.#reads.push((submitted) =>
        submitted
          ? resolve(mapCopy(this.#services.device, staging, size, pool).finally(check))
          : pool.giveBack(staging),
      );
    });
    fill(staging);
    return bytes;
  }

  #passDescriptor(): GPUComputePassDescriptor {
    return { label: this.#stage, timestampWrites: this.#timer?.writesFor(this.#stage) };
  }

  #endComputePass(): void {
    this.#computePass?.end();
    this.#computePass = undefined;
  }
}

async function mapCopy(
  device: GPUDevice,
  staging: BufferHandle,
  size: number,
  pool: ScratchPool,
): Promise<ArrayBuffer> {
  try {
    await promptly(device, staging.raw.mapAsync(GPUMapMode.READ, 0, size));
    return staging.raw.getMappedRange(0, size).slice(0);
  } finally {
    staging.raw.unmap();
    pool.giveBack(staging);
  }
}
