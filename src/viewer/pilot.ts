import { MAX_STEP_SECONDS } from '../controls/flight-keys.ts';
import { widenedFor } from '../controls/limits.ts';
import { targetDistance } from '../controls/navigation.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { SceneRuntime } from '../runtime/scene-runtime.ts';
import { pathThrough } from '../scene/camera-paths.ts';
import type { CameraPose } from '../scene/document.ts';

/** The camera trails the visitor's hand by about this long, which evens out a wheel's notches and the steps of a stair. */
const TRAIL_SECONDS = 0.06;
/** It has caught up within this share of the distance to its target. */
const CAUGHT_UP = 1e-4;
const GLIDE_SECONDS = 1.4;

/** A movement that goes on by itself. It is told how long its step lasts, and returns false once it has ended. */
export type Motion = (seconds: number) => boolean;

/** Moves the runtime's camera smoothly. It asks for animation frames only while something moves. */
export class Pilot {
  readonly #runtime: SceneRuntime;
  readonly #signal: AbortSignal;
  /** The author's view whose lens the camera has. It is widened anew whenever the screen changes its shape. */
  #view: CameraPose | undefined;
  #goal: CameraPose;
  #shown: CameraPose;
  #written: CameraPose | undefined;
  #motion: Motion | undefined;
  #background: Motion | undefined;
  #glideEnd: CameraPose | undefined;
  #isMoving = false;

  constructor(runtime: SceneRuntime, start: CameraPose, signal: AbortSignal) {
    [this.#runtime, this.#signal, this.#view] = [runtime, signal, start];
    this.#goal = this.#shown = widenedFor(runtime.screen.aspect, start);
    this.#write();
    const { session, screen } = runtime;
    let { aspect } = screen;
    const subscriptions = [
      session.subscribe(({ camera }) => {
        if (camera === this.#written) return;
        // A script has set the camera.
        this.stop();
        this.#view = undefined;
        this.#written = this.#goal = this.#shown = camera;
      }),
      screen.changes.subscribe(() => {
        if (screen.aspect === aspect || !this.#view) return;
        aspect = screen.aspect;
        this.set({ ...this.#goal, fieldOfViewDegrees: widenedFor(aspect, this.#view).fieldOfViewDegrees });
      }),
    ];
    signal.addEventListener('abort', () => subscriptions.forEach((unsubscribe) => unsubscribe()));
  }

  /** Where the camera is about to be. */
  get pose(): CameraPose {
    return this.#goal;
  }

  /** Where a glide that is under way ends. */
  get destination(): CameraPose | undefined {
    return this.#glideEnd;
  }

  /** Leaves a motion running. */
  set(pose: CameraPose): void {
    this.#goal = pose;
    if (!this.#isMoving) void this.#runtime.jobs.alertOnFailure(this.#move());
  }

  /** Takes the place of any other motion. */
  run(motion: Motion): void {
    this.stop();
    this.#motion = motion;
    this.set(this.#goal);
  }

  /** Runs beside any other motion, until it ends by itself. */
  alongside(motion: Motion): void {
    this.#background = motion;
    this.set(this.#goal);
  }

  stop(): void {
    this.#motion = this.#glideEnd = undefined;
  }

  /** It keeps to the clock, so a slow GPU skips frames. A visitor who has asked for less motion is there at once. */
  glideTo(pose: CameraPose): void {
    const [path, startMs] = [pathThrough([this.#shown, pose]), performance.now()];
    const jumps = matchMedia('(prefers-reduced-motion: reduce)').matches;
    this.run(() => {
      const share = jumps ? 1 : (performance.now() - startMs) / 1000 / GLIDE_SECONDS;
      this.#shown = this.#goal = share < 1 ? path(share) : pose;
      return share < 1;
    });
    this.#glideEnd = pose;
  }

  /** Glides to one of the author's cameras. */
  showView(view: CameraPose): void {
    this.#view = view;
    this.glideTo(widenedFor(this.#runtime.screen.aspect, view));
  }

  async #move(): Promise<void> {
    let lastMs = performance.now();
    this.#isMoving = true;
    do {
      await new Promise(requestAnimationFrame);
      if (this.#signal.aborted) return;
      const seconds = (performance.now() - lastMs) / 1000;
      lastMs = performance.now();
      const step = Math.min(seconds, MAX_STEP_SECONDS);
      if (!this.#background?.(step)) this.#background = undefined;
      if (!this.#motion?.(step)) this.stop();
      this.#trail(1 - Math.exp(-seconds / TRAIL_SECONDS));
      this.#write();
    } while (this.#motion || this.#background || this.#shown !== this.#goal);
    this.#isMoving = false;
  }

  #trail(share: number): void {
    const goal = this.#goal;
    const position = vec3.between(this.#shown.position, goal.position, share);
    const target = vec3.between(this.#shown.target, goal.target, share);
    const left = vec3.distance(position, goal.position) + vec3.distance(target, goal.target);
    this.#shown = left < CAUGHT_UP * targetDistance(goal) ? goal : { ...goal, position, target };
  }

  #write(): void {
    this.#written = this.#shown;
    this.#runtime.session.setState({ camera: this.#written });
  }
}
