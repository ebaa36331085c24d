/** Holds the frame rate while the camera moves, by drawing smaller frames. The canvas stretches them. */
import type { FrameReport, FrameRequest } from '../../engine/frame/frame-renderer.ts';
import type { CameraPose } from '../../scene/document.ts';
import { delay } from '../delay.ts';
import type { Jobs } from '../jobs.ts';
import { scaleAfter } from './frame-pace.ts';

/** The camera is at rest once it has stood still for this long after its frame was done. */
const REST_MS = 150;

export class MovingView {
  readonly #jobs: Jobs;
  readonly #redraw: () => void;
  #pose: CameraPose | undefined;
  #isMoving = false;
  #isReduced = false;
  #movingScale = 1;
  #resting = Promise.resolve();

  /** `redraw` is called when the camera comes to rest on a reduced frame. */
  constructor(jobs: Jobs, redraw: () => void) {
    this.#jobs = jobs;
    this.#redraw = redraw;
  }

  /** For the next frame. The first move after a rest may be a single jump, and is drawn in full. */
  get scale(): number {
    return this.#isMoving ? this.#movingScale : 1;
  }

  /** Resolves once the full frame that follows a reduced one has been asked for. */
  async rested(): Promise<void> {
    if (this.#isReduced) await this.#resting;
  }

  /** To be told of each frame as it is submitted. A failed report is for the caller to show. */
  follow(pose: CameraPose, scale: number, report: Promise<FrameReport>): void {
    const startMs = performance.now();
    const hasMoved = this.#pose !== undefined && pose !== this.#pose;
    this.#pose = pose;
    this.#isReduced = scale < 1;
    const learn = ({ passTimes }: FrameReport): void => {
      const times = passTimes.length > 0 ? passTimes : [{ name: 'frame', ms: performance.now() - startMs }];
      this.#movingScale = scaleAfter(scale, times, this.#movingScale);
    };
    const done = report.then(learn, () => undefined);
    if (hasMoved) {
      this.#isMoving = true;
      this.#resting = this.#restAfter(done, pose);
    }
    // The camera may have come to rest while this frame was being prepared.
    if (this.#isReduced && !this.#isMoving) this.#redraw();
    else if (this.#isReduced) void this.#jobs.track(this.#resting);
  }

  async #restAfter(done: Promise<void>, pose: CameraPose): Promise<void> {
    await done;
    await delay(REST_MS);
    if (pose !== this.#pose) return;
    this.#isMoving = false;
    if (this.#isReduced) this.#redraw();
  }
}

/** The same view in fewer pixels. Each axis has its own factor, so that it stretches back exactly. */
export function reduced(request: FrameRequest, scale: number): FrameRequest {
  if (scale === 1) return request;
  const { camera, objects } = request;
  const [width, height] = [camera.width, camera.height].map((side) => Math.ceil(side * scale));
  const [across, down] = [width / camera.width, height / camera.height];
  return {
    ...request,
    camera: { ...camera, width, height, fx: camera.fx * across, fy: camera.fy * down },
    objects: objects.map((object) => {
      const [from, to] = object.columnsPx?.map((x) => Math.round(x * across)) ?? [];
      return object.columnsPx ? { ...object, columnsPx: [from, to] } : object;
    }),
  };
}
