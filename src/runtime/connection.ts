import { requestDevice, type DeviceOptions } from '../engine/gpu/device.ts';
import { UnsupportedError } from '../engine/gpu/errors.ts';
import { Gpu } from '../engine/gpu/gpu.ts';
import type { TuningStore } from '../engine/gpu/tuner.ts';
import { delay } from './delay.ts';
import { Engine } from './engine.ts';
import type { SceneRuntime } from './scene-runtime.ts';

/** A scene that keeps bringing the driver down must not do so for ever. */
const MAX_LOSSES_PER_MINUTE = 3;

/** Just after a loss the browser may have no adapter to give, while it restarts its GPU process. */
const RETRY_WAITS_MS = [250, 1000, 3000];

export interface ConnectionOptions extends DeviceOptions {
  /** Gives the device, and the next one after a loss. By default the browser is asked. Runtimes may share one. */
  readonly device?: () => Promise<GPUDevice>;
  /** The most GPU memory to use, in bytes. By default it follows the device's limits. */
  readonly budget?: number;
}

/** Keeps a runtime supplied with an engine. This is the one place that deals with a lost device. */
export class Connection {
  /** Absent while a device is being requested, and when there is none to be had. */
  live: Engine | undefined;
  /** Waits out start-up and recovery. Rejects with an `UnsupportedError` when there is no GPU. */
  next: Promise<Engine>;
  readonly #runtime: SceneRuntime;
  readonly #options: ConnectionOptions;
  #lossTimesMs: number[] = [];
  #isClosed = false;

  constructor(runtime: SceneRuntime, options: ConnectionOptions) {
    this.#runtime = runtime;
    this.#options = options;
    this.next = this.#attempt();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const engine = await this.next.catch(() => undefined);
    this.live = undefined;
    await engine?.release();
    if (!this.#options.device) engine?.gpu.device.destroy();
  }

  #attempt(): Promise<Engine> {
    const { jobs, session } = this.#runtime;
    const attempt = jobs.track(this.#connect());
    attempt.catch((error: Error) => {
      const reason = error instanceof UnsupportedError ? error.reason : 'no-device';
      session.setState({ gpu: { state: 'unsupported', reason, message: error.message } });
    });
    return attempt;
  }

  async #connect(): Promise<Engine> {
    const { jobs, session } = this.#runtime;
    this.#lossTimesMs = this.#lossTimesMs.filter((ms) => performance.now() - ms < 60_000);
    if (this.#lossTimesMs.length > MAX_LOSSES_PER_MINUTE) {
      throw new UnsupportedError(
        'no-device',
        'The graphics driver keeps dropping the WebGPU device. Reload to try again.',
      );
    }
    const device = await this.#requestWithPatience();
    const gpu = new Gpu(device, { tuningStore: tuningStore(), budget: this.#options.budget });
    const engine = (this.live = new Engine(this.#runtime, gpu));
    device.addEventListener('uncapturederror', ({ error }) => {
      if (this.live === engine && !gpu.memory.explains(error))
        jobs.alert(`The GPU reported an error: ${error.message}`);
    });
    void device.lost.then(() => this.#recover(engine));
    session.setState({ gpu: { state: 'ready', adapter: gpu.adapter.name, software: gpu.adapter.software } });
    return engine;
  }

  #recover(lost: Engine): void {
    if (this.#isClosed) return;
    lost.stop();
    this.#lossTimesMs.push(performance.now());
    this.live = undefined;
    this.next = this.#attempt();
    this.#runtime.session.setState({ gpu: { state: 'recovering' } });
  }

  async #requestWithPatience(): Promise<GPUDevice> {
    const { device: request = () => requestDevice(this.#options) } = this.#options;
    for (const waitMs of this.#lossTimesMs.length > 0 ? RETRY_WAITS_MS : []) {
      const device = await request().catch(() => delay(waitMs));
      if (device) return device;
    }
    return request();
  }
}

function tuningStore(): TuningStore | undefined {
  try {
    return localStorage;
  } catch {
    // Reading the property throws where site data is blocked.
    return undefined;
  }
}
