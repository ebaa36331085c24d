import { clamp } from '../../geometry/maths/clamp.ts';
import { sceneSeconds } from '../../runtime/clips.ts';
import type { NodeId } from '../../scene/document.ts';
import { nodeById, updateNode } from '../../scene/edits.ts';
import { checked, DocumentError } from '../../scene/parse.ts';
import { timelineSchema, type ClipChoice, type Timeline } from '../../scene/schema/timeline.ts';
import { perWorkbench, type Workbench } from '../workbench.ts';

/** What stepping by keyboard takes for a frame. */
const FRAMES_PER_SECOND = 30;

const tickerOf = perWorkbench((): { stop?: () => void } => ({}));

export const timelineSeconds = (workbench: Workbench): number =>
  sceneSeconds(workbench.scene, workbench.session.getState());
const now = (workbench: Workbench): number => workbench.session.getState().timeline?.seconds ?? 0;

function change(workbench: Workbench, patch: Timeline): void {
  const timeline = checked(
    timelineSchema,
    { ...workbench.session.getState().timeline, ...patch },
    'Cannot set the timeline',
  );
  workbench.session.setState({ timeline });
}

export function pause(workbench: Workbench): void {
  tickerOf(workbench).stop?.();
  workbench.session.setState({ playing: false });
}

/** Pauses there. Without a time, objects return to their rest pose. */
export function setTime(workbench: Workbench, seconds?: number): void {
  change(workbench, { seconds });
  pause(workbench);
}

export const setLoop = (workbench: Workbench, loop: boolean): void => change(workbench, { loop });

export function stepFrames(workbench: Workbench, count: number): void {
  const seconds = (Math.round(now(workbench) * FRAMES_PER_SECOND) + count) / FRAMES_PER_SECOND;
  if (timelineSeconds(workbench) > 0) setTime(workbench, clamp(seconds, 0, timelineSeconds(workbench)));
}

/** Also after each frame is shown: asked for only in the next animation frame, a picture would come every other one. */
function keepTicking(workbench: Workbench, tick: () => void): () => void {
  let request = requestAnimationFrame(function again() {
    request = requestAnimationFrame(again);
    tick();
  });
  const stopListening = workbench.runtime.screen.onFrame(tick);
  return () => {
    cancelAnimationFrame(request);
    stopListening();
  };
}

/** It keeps to the clock, so a slow GPU skips frames. */
export function play(workbench: Workbench): void {
  if (workbench.session.getState().playing || timelineSeconds(workbench) === 0) return;
  let lastMs = performance.now();
  const tick = (): void => {
    const { playing, timeline } = workbench.session.getState();
    const [whole, ms] = [timelineSeconds(workbench), performance.now()];
    if (!playing || whole === 0) return pause(workbench);
    const seconds = now(workbench) + (ms - lastMs) / 1000;
    if (seconds >= whole && timeline?.loop === false) return setTime(workbench, whole);
    change(workbench, { seconds: seconds % whole });
    lastMs = ms;
  };
  change(workbench, { seconds: now(workbench) < timelineSeconds(workbench) ? now(workbench) : 0 });
  workbench.session.setState({ playing: true });
  tickerOf(workbench).stop?.();
  tickerOf(workbench).stop = keepTicking(workbench, tick);
}

export const togglePlaying = (workbench: Workbench): void =>
  workbench.session.getState().playing ? pause(workbench) : play(workbench);

/** By index or by name. 'none' keeps the node at rest. */
export function setClip(workbench: Workbench, id: NodeId, wanted: ClipChoice | (string & {})): void {
  const node = nodeById(workbench.scene, id);
  const clips = workbench.session.getState().assets[node.asset]?.clips ?? [];
  const index = typeof wanted === 'number' ? wanted : clips.findIndex(({ name }) => name === wanted);
  if (wanted !== 'none' && !clips[index])
    throw new DocumentError(`${node.name} has no clip ${JSON.stringify(wanted)}.`);
  workbench.history.edit(
    `Choose the clip of ${node.name}`,
    updateNode(id, { clip: wanted === 'none' ? 'none' : index }),
  );
}
