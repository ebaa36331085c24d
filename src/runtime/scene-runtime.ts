import { createStore } from 'zustand/vanilla';
import type { Scene } from '../scene/document.ts';
import { SceneHistory } from '../scene/history.ts';
import { AssetLibrary } from '../storage/assets.ts';
import { Connection, type ConnectionOptions } from './connection.ts';
import { Detail } from './detail.ts';
import type { Engine } from './engine.ts';
import { Jobs } from './jobs.ts';
import { Models } from './models.ts';
import type { Override } from './overrides.ts';
import { Panoramas } from './panoramas.ts';
import { FIRST_RUNTIME_STATE, type RuntimeState } from './state.ts';
import type { Store } from './store.ts';
import { Screen } from './frames/screen.ts';
import { watch } from './watch.ts';

/** What `onEachEngine` and `override` give back. */
export interface Lease {
  /** Settles when the first engine has been served. */
  readonly opened: Promise<void>;
  end(): void;
}

/**
 * Owns what is on the GPU and what is drawn. It follows a scene and a view: it uploads what is shown, evicts what is not,
 * refills a new device after a loss, and draws a frame when the picture has changed. A page may have several.
 *
 * ```ts
 * const runtime = new SceneRuntime();
 * await runtime.start();
 * await showDocument(runtime, document, resolver);
 * const { pixels } = await render(runtime);
 * ```
 */
export class SceneRuntime {
  readonly history = new SceneHistory();
  readonly files = new AssetLibrary();
  readonly session: Store<RuntimeState> = createStore(() => FIRST_RUNTIME_STATE);
  readonly jobs: Jobs;
  readonly screen = new Screen();
  readonly detail: Detail;
  readonly models: Models;
  readonly panoramas: Panoramas;
  #connection: Connection | undefined;

  constructor() {
    this.jobs = new Jobs(this.session);
    this.detail = new Detail(this);
    this.models = new Models(this);
    this.panoramas = new Panoramas(this);
  }

  get scene(): Scene {
    return this.history.getState().scene;
  }

  /** Absent while a device is being requested, and when there is none to be had. */
  get liveEngine(): Engine | undefined {
    return this.#connection?.live;
  }

  /** Gets a device. Without WebGPU it rejects with an `UnsupportedError`, and the session's `gpu` tells why. */
  start(options: ConnectionOptions = {}): Promise<Engine> {
    return (this.#connection ??= new Connection(this, options)).next;
  }

  /** Waits out start-up and recovery. */
  engine(): Promise<Engine> {
    return this.#connection?.next ?? Promise.reject(new Error('The runtime has not been started.'));
  }

  /** Resolves when all that the scene shows is on the GPU with its edits applied, or has failed to get there. */
  async settled(): Promise<void> {
    for (let followed; followed !== this.scene;) {
      followed = this.scene;
      await Promise.all([this.panoramas.caughtUp(), this.liveEngine?.residency.settled()]);
    }
  }

  /**
   * Calls `open` with the engine, and with each one that replaces a lost one. The function that `open` gives is called
   * when that engine is lost or the lease ends. A failure on a later engine becomes an alert.
   */
  onEachEngine(open: (engine: Engine) => Promise<() => void> | (() => void)): Lease {
    let served: { readonly engine: Engine; close?: () => void } | undefined;
    let isEnded = false;
    const serve = async (engine: Engine | undefined): Promise<void> => {
      if (engine === served?.engine) return;
      served?.close?.();
      const mine: typeof served = (served = engine && { engine });
      if (!mine) return;
      mine.close = await mine.engine.unlessLost(Promise.resolve(open(mine.engine)));
      if (served !== mine) mine.close?.();
    };
    const opened = this.jobs.track(this.engine().then(() => (isEnded ? undefined : serve(this.liveEngine))));
    const unwatch = watch({ sources: [this.session], inputs: () => [this.liveEngine] }, () => {
      void opened.then(
        () => this.jobs.alertOnFailure(serve(isEnded ? undefined : this.liveEngine)),
        () => undefined,
      );
    });
    const end = (): void => {
      isEnded = true;
      unwatch();
      void serve(undefined);
    };
    return { opened, end };
  }

  /** Changes what the viewport draws until the lease ends. `make` is called again for each device that replaces a lost one. */
  override(make: (engine: Engine) => Promise<Override> | Override): Lease {
    return this.onEachEngine(async (engine) => engine.overrides.add(await make(engine)));
  }

  /** Gives back all GPU memory. The runtime cannot be started again. */
  async release(): Promise<void> {
    this.models.stop();
    this.panoramas.stop();
    await this.#connection?.close();
  }
}
