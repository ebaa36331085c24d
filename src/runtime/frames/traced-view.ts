import type { TextureHandle } from '../../engine/gpu/handle.ts';
import { PathTracer } from '../../engine/trace/path-tracer.ts';
import type { TraceRequest } from '../../engine/trace/request.ts';
import { messageOf } from '../../formats/format-error.ts';
import { delay } from '../delay.ts';
import type { Engine } from '../engine.ts';
import type { TraceStatus } from '../state.ts';

/** A frame waits this long for its traced picture. Where that takes longer, the raster one is shown meanwhile. */
const PATIENCE_MS = 100;
/** A picture is developed again once this much time has passed, and several times what developing takes. */
const REFRESH_MS = 60;
const TRACING_PER_DEVELOPING = 3;
/** Short enough that a move of the camera, which waits behind a submission, still feels direct. */
const SUBMISSION_MS = 30;
const JOB_POLL_MS = 200;

/** The viewport's path tracer. It runs beside the frames, and hands them a better picture now and then. */
export class TracedView {
  /** Nothing until the view has been traced once, if only coarsely. */
  picture: TextureHandle | undefined;
  readonly #engine: Engine;
  readonly #redraw: () => void;
  readonly #tracer: PathTracer;
  #run = new AbortController();
  #preparing: Promise<void> | undefined;
  #missedRequest = false;
  #keepsUp = true;
  #failure: string | undefined;

  /** `redraw` leads to another call of `follow`. */
  constructor(engine: Engine, redraw: () => void) {
    this.#engine = engine;
    this.#redraw = redraw;
    this.#tracer = new PathTracer(engine.gpu, SUBMISSION_MS);
  }

  /** Starts on a request, and resolves when there is a picture to show or no use in waiting. Call it in the engine's turn. */
  async follow(request: TraceRequest): Promise<void> {
    this.#run.abort();
    const before = this.picture;
    this.picture = undefined;
    if (this.#preparing) return void (this.#missedRequest = true);
    const { signal } = (this.#run = new AbortController());
    const prepared = (this.#preparing = this.#prepare(request, before, signal));
    const firstPicture = this.#engine.runtime.jobs.track(
      this.#attempt(() => this.#start(prepared, request, signal), signal),
    );
    await Promise.race([this.#keepsUp ? firstPicture : prepared.catch(() => undefined), delay(PATIENCE_MS)]);
    if (prepared === this.#preparing) this.#report({ state: 'preparing', samples: 0 });
  }

  release(): void {
    this.#run.abort();
    this.picture = undefined;
    this.#missedRequest = false;
    this.#report({ state: 'off', samples: 0 });
    void this.#engine.runtime.jobs.track(Promise.allSettled([this.#preparing]).then(() => this.#tracer.release()));
  }

  #report(status: Partial<TraceStatus>): void {
    this.#engine.runtime.session.setState(({ trace }) => ({ trace: { ...trace, ...status } }));
  }

  async #prepare(request: TraceRequest, before: TextureHandle | undefined, signal: AbortSignal): Promise<void> {
    try {
      await this.#tracer.prepare(request);
      await this.#engine.gpu.memory.settled();
      if (!signal.aborted && this.#tracer.samples >= 1) this.picture = before;
    } finally {
      this.#preparing = undefined;
      if (this.#missedRequest) this.#redraw();
      this.#missedRequest = false;
    }
  }

  /** Resolves at the first picture, and goes on to the last. */
  async #start(prepared: Promise<void>, request: TraceRequest, signal: AbortSignal): Promise<void> {
    await prepared;
    const startMs = performance.now();
    const pictures = this.#pictures(request.trace.samples, signal);
    this.#keepsUp = false;
    await this.#showNext(pictures, signal);
    this.#keepsUp = performance.now() - startMs < PATIENCE_MS;
    this.#failure = undefined;
    void this.#attempt(async () => {
      do await this.#giveWayToJobs(signal);
      while (await this.#showNext(pictures, signal));
      this.#report({ state: 'done' });
    }, signal);
  }

  /** A job, such as a still that is being saved, gets the GPU to itself. */
  async #giveWayToJobs(signal: AbortSignal): Promise<void> {
    while (this.#engine.runtime.session.getState().jobs.length > 0 && !signal.aborted) await delay(JOB_POLL_MS);
    signal.throwIfAborted();
  }

  /** False after the last. */
  async #showNext(pictures: AsyncGenerator<TextureHandle, void>, signal: AbortSignal): Promise<boolean> {
    signal.throwIfAborted();
    const { value } = await pictures.next();
    signal.throwIfAborted();
    if (!value) return false;
    this.picture = value;
    this.#engine.runtime.screen.present();
    return true;
  }

  async *#pictures(wanted: number, signal: AbortSignal): AsyncGenerator<TextureHandle, void> {
    const tracer = this.#tracer;
    const isWhole = (): boolean => tracer.samples >= 1 && Number.isInteger(tracer.samples);
    this.#report({ state: 'tracing', samples: tracer.samples });
    if (tracer.samples < 1) yield* tracer.previews(signal);
    let tracingMs = 0;
    do {
      const endMs = performance.now() + tracingMs;
      while (!(isWhole() && (tracer.samples >= wanted || performance.now() >= endMs))) {
        if (this.picture) await this.#giveWayToJobs(signal);
        await tracer.advance(Math.max(wanted, Math.ceil(tracer.samples)));
        signal.throwIfAborted();
        this.#report({ samples: tracer.samples });
      }
      const startMs = performance.now();
      const picture = await tracer.develop(signal);
      tracingMs = Math.max(REFRESH_MS, TRACING_PER_DEVELOPING * (performance.now() - startMs));
      yield picture;
    } while (tracer.samples < wanted);
  }

  /** A failure leaves the raster picture, and is told once however often the camera moves. */
  async #attempt(work: () => Promise<void>, signal: AbortSignal): Promise<void> {
    try {
      await this.#engine.unlessLost(
        work().catch((error: unknown) => (signal.aborted ? undefined : Promise.reject(error))),
      );
    } catch (error) {
      if (signal.aborted) return;
      const message = `The scene cannot be traced. ${messageOf(error)}`;
      if (message !== this.#failure) this.#engine.runtime.jobs.alert(message);
      this.#failure = message;
      this.#report({ state: 'failed', samples: 0 });
    }
  }
}
