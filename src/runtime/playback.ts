import { clamp } from '../geometry/maths/clamp.ts';
import { onceForEach } from '../geometry/work/once-for-each.ts';
import { checked } from '../scene/parse.ts';
import { timelineSchema, type Timeline } from '../scene/schema/timeline.ts';
import { sceneSeconds } from './clips.ts';
import type { SceneRuntime } from './scene-runtime.ts';

/** What stepping by keyboard takes for a frame. */
const FRAMES_PER_SECOND = 30;

const tickerOf = onceForEach((): { stop?: () => void } => ({}));

export const timelineSeconds = (runtime: SceneRuntime): number =>
  sceneSeconds(runtime.scene, runtime.session.getState());
const now = (runtime: SceneRuntime): number => runtime.session.getState().timeline?.seconds ?? 0;

function change(runtime: SceneRuntime, patch: Timeline): void {
  const timeline = checked(
    timelineSchema,
    { ...runtime.session.getState().timeline, ...patch },
    'Cannot set the timeline',
  );
  runtime.session.setState({ timeline });
}

export function pause(runtime: SceneRuntime): void {
  tickerOf(runtime).stop?.();
  runtime.session.setState({ playing: false });
}

/** Pauses there. Without a time, objects return to their rest pose. */
export function setTime(runtime: SceneRuntime, seconds?: number): void {
  change(runtime, { seconds });
  pause(runtime);
}

export const setLoop = (runtime: SceneRuntime, loop: boolean): void => change(runtime, { loop });

export function stepFrames(runtime: SceneRuntime, count: number): void {
  const seconds = (Math.round(now(runtime) * FRAMES_PER_SECOND) + count) / FRAMES_PER_SECOND;
  if (timelineSeconds(runtime) > 0) setTime(runtime, clamp(seconds, 0, timelineSeconds(runtime)));
}

/** Also after each frame is shown: asked for only in the next animation frame, a picture would come every other one. */
function keepTicking(runtime: SceneRuntime, tick: () => void): () => void {
  let request = requestAnimationFrame(function again() {
    request = requestAnimationFrame(again);
    tick();
  });
  const stopListening = runtime.screen.onFrame(tick);
  return () => {
    cancelAnimationFrame(request);
    stopListening();
  };
}

/** It keeps to the clock, so a slow GPU skips frames. */
export function play(runtime: SceneRuntime): void {
  if (runtime.session.getState().playing || timelineSeconds(runtime) === 0) return;
  let lastMs = performance.now();
  const tick = (): void => {
    const { playing, timeline } = runtime.session.getState();
    const [whole, ms] = [timelineSeconds(runtime), performance.now()];
    if (!playing || whole === 0) return pause(runtime);
    const seconds = now(runtime) + (ms - lastMs) / 1000;
    if (seconds >= whole && timeline?.loop === false) return setTime(runtime, whole);
    change(runtime, { seconds: seconds % whole });
    lastMs = ms;
  };
  change(runtime, { seconds: now(runtime) < timelineSeconds(runtime) ? now(runtime) : 0 });
  runtime.session.setState({ playing: true });
  tickerOf(runtime).stop?.();
  tickerOf(runtime).stop = keepTicking(runtime, tick);
}

export const togglePlaying = (runtime: SceneRuntime): void =>
  runtime.session.getState().playing ? pause(runtime) : play(runtime);
