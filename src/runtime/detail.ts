/** Works out the session's `detail` from what is on its way and from what the last frame showed. */
import type { SceneRuntime } from './scene-runtime.ts';
import type { DetailStatus } from './state.ts';
import { Changes } from './watch.ts';

/** Files of a document that are on their way. */
export interface Arrival {
  onProgress(fraction: number): void;
  end(): void;
}

export interface FrameDetail {
  /** Each visible object is in it, and the surroundings. */
  readonly hasEverything: boolean;
  /** These three are of the streamed objects. */
  readonly isCovered: boolean;
  readonly isSharp: boolean;
  readonly splats: number;
}

/** In bytes, but for `skipped`, which counts files. */
interface Streaming {
  readonly arrived: number;
  readonly lacking: number;
  readonly skipped: number;
}

const PROGRESS_STEP = 0.005;
/** The view is not sharp until its last file is drawn, however little is left to download. */
const MOST_BEFORE_SHARP = 0.99;

export class Detail {
  /** Announces that files have come or a scene is opening. Only a frame that begins after that tells anything. */
  readonly changes = new Changes();
  readonly #runtime: SceneRuntime;
  readonly #coming = new Set<{ readonly bytes: number; fraction: number }>();
  #arrived = 0;
  #streaming: Streaming = { arrived: 0, lacking: 0, skipped: 0 };
  /** The bytes that had come when the view was last sharp. */
  #arrivedBefore = 0;
  #frame: FrameDetail | undefined;
  #openings = 0;

  constructor(runtime: SceneRuntime) {
    this.#runtime = runtime;
    runtime.session.subscribe(({ jobs }, before) => jobs.length !== before.jobs.length && this.#publish());
  }

  /** The state is `loading` from now until a frame shows the scene that `open` sets. */
  async whileOpening<Result>(open: () => Promise<Result>): Promise<Result> {
    this.#openings++;
    this.changes.announce();
    this.#frame = undefined;
    this.#runtime.session.setState({ detail: { state: 'loading', progress: 0, splats: 0, skipped: 0 } });
    try {
      return await open();
    } finally {
      this.#openings--;
      this.changes.announce();
      this.#frame = undefined;
    }
  }

  /** The view is not sharp until the arrival has ended. */
  expect(bytes: number): Arrival {
    const entry = { bytes, fraction: 0 };
    this.#coming.add(entry);
    return {
      onProgress: (fraction) => {
        entry.fraction = fraction;
        this.#publish();
      },
      end: () => {
        if (!this.#coming.delete(entry)) return;
        this.#arrived += entry.fraction * bytes;
        this.changes.announce();
        this.#frame &&= { ...this.#frame, isSharp: false };
      },
    };
  }

  noteStreaming(streaming: Streaming): void {
    this.#streaming = streaming;
    this.#publish();
  }

  noteFrame(frame: FrameDetail, changeCount: number): void {
    if (changeCount !== this.changes.count || this.#openings > 0) return;
    // The empty scene that a runtime starts with is not what anybody waits for.
    if (changeCount === 0 && this.#runtime.scene.nodes.length === 0) return;
    this.#frame = frame;
    this.#publish();
  }

  #publish(): void {
    const { session } = this.#runtime;
    const { detail: before, jobs } = session.getState();
    const [frame, coming] = [this.#frame, [...this.#coming]];
    // What is absent while no job loads it has failed, and is not waited for.
    const isComplete = !!frame && frame.isCovered && (frame.hasEverything || jobs.length === 0);
    const isSharp = isComplete && frame.isSharp && coming.length === 0 && this.#streaming.lacking === 0;
    const state = isSharp ? 'sharp' : isComplete || before.state !== 'loading' ? 'coarse' : 'loading';
    const arrived = coming.reduce(
      (sum, each) => sum + each.fraction * each.bytes,
      this.#arrived + this.#streaming.arrived,
    );
    const lacking = coming.reduce((sum, each) => sum + (1 - each.fraction) * each.bytes, this.#streaming.lacking);
    if (isSharp) this.#arrivedBefore = arrived;
    const since = Math.max(0, arrived - this.#arrivedBefore);
    const share = Math.min(MOST_BEFORE_SHARP, since / (since + lacking || 1));
    // Until the first frame has chosen its levels, nobody knows how much a streamed object lacks.
    const isKnown = lacking > 0 || !!frame;
    const isStep = before.state === 'sharp' || (isKnown && Math.abs(share - before.progress) >= PROGRESS_STEP);
    const progress = isSharp ? 1 : isStep ? share : before.progress;
    const detail: DetailStatus = { state, progress, splats: frame?.splats ?? 0, skipped: this.#streaming.skipped };
    if (Object.entries(detail).some(([key, value]) => before[key as keyof DetailStatus] !== value))
      session.setState({ detail });
  }
}
