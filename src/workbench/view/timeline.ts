import { clamp } from '../../geometry/maths/clamp.ts';
import { sceneSeconds } from '../../scene/clips.ts';
import type { NodeId } from '../../scene/document.ts';
import { nodeById, updateNode } from '../../scene/edits.ts';
import { checked, DocumentError } from '../../scene/parse.ts';
import { currentScene, edit } from '../../scene/scene-store.ts';
import { timelineSchema, type ClipChoice, type Timeline } from '../../scene/schema/timeline.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { onFrame } from './frames.ts';

/** What stepping by keyboard takes for a frame. */
const FRAMES_PER_SECOND = 30;

let stopTicking: (() => void) | undefined;

export const timelineSeconds = (): number => sceneSeconds(currentScene(), sessionStore.getState());
const now = (): number => sessionStore.getState().timeline?.seconds ?? 0;

function change(patch: Timeline): void {
  const timeline = checked(
    timelineSchema,
    { ...sessionStore.getState().timeline, ...patch },
    'Cannot set the timeline',
  );
  sessionStore.setState({ timeline });
}

export function pause(): void {
  stopTicking?.();
  sessionStore.setState({ playing: false });
}

/** Pauses there. Without a time, objects return to their rest pose. */
export function setTime(seconds?: number): void {
  change({ seconds });
  pause();
}

export const setLoop = (loop: boolean): void => change({ loop });

export function stepFrames(count: number): void {
  const seconds = (Math.round(now() * FRAMES_PER_SECOND) + count) / FRAMES_PER_SECOND;
  if (timelineSeconds() > 0) setTime(clamp(seconds, 0, timelineSeconds()));
}

/** Also after each frame is shown: asked for only in the next animation frame, a picture would come every other one. */
function keepTicking(tick: () => void): () => void {
  let request = requestAnimationFrame(function again() {
    request = requestAnimationFrame(again);
    tick();
  });
  const stopListening = onFrame(tick);
  return () => {
    cancelAnimationFrame(request);
    stopListening();
  };
}

/** It keeps to the clock, so a slow GPU skips frames. */
export function play(): void {
  if (sessionStore.getState().playing || timelineSeconds() === 0) return;
  let lastMs = performance.now();
  const tick = (): void => {
    const { playing, timeline } = sessionStore.getState();
    const [whole, ms] = [timelineSeconds(), performance.now()];
    if (!playing || whole === 0) return pause();
    const seconds = now() + (ms - lastMs) / 1000;
    if (seconds >= whole && timeline?.loop === false) return setTime(whole);
    change({ seconds: seconds % whole });
    lastMs = ms;
  };
  change({ seconds: now() < timelineSeconds() ? now() : 0 });
  sessionStore.setState({ playing: true });
  stopTicking?.();
  stopTicking = keepTicking(tick);
}

export const togglePlaying = (): void => (sessionStore.getState().playing ? pause() : play());

/** By index or by name. 'none' keeps the node at rest. */
export function setClip(id: NodeId, wanted: ClipChoice | (string & {})): void {
  const node = nodeById(currentScene(), id);
  const clips = sessionStore.getState().assets[node.asset]?.clips ?? [];
  const index = typeof wanted === 'number' ? wanted : clips.findIndex(({ name }) => name === wanted);
  if (wanted !== 'none' && !clips[index])
    throw new DocumentError(`${node.name} has no clip ${JSON.stringify(wanted)}.`);
  edit(`Choose the clip of ${node.name}`, updateNode(id, { clip: wanted === 'none' ? 'none' : index }));
}
