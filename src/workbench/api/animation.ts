import { nodeInfo } from '../../runtime/node-bounds.ts';
import type { NodeId } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { pause, play, setLoop, setTime, timelineSeconds } from '../../runtime/playback.ts';
import { setClip } from '../view/clip.ts';
import type { Workbench } from '../workbench.ts';

/** Animation. See docs/reference/animation.md. */
export interface AnimationApi {
  /** Returns the state of the timeline. `seconds` is absent while objects stand in their rest pose. */
  timeline(): { seconds?: number; duration: number; loop: boolean; playing: boolean };
  /** Pauses at that time. Without a time, objects return to their rest pose. */
  setTime(seconds?: number): void;
  /** Sets whether the timeline starts again at its end. */
  setLoop(loop: boolean): void;
  /** Plays the timeline. */
  play(): void;
  /** Pauses the timeline. */
  pause(): void;
  /** Lists an object's animation clips. */
  clips(id: NodeId): { name: string; seconds: number }[];
  /** Chooses an object's clip by index or by name. `'none'` keeps the object at rest. */
  setClip(id: NodeId, clip: number | string): void;
}

export const animationApi = (workbench: Workbench): AnimationApi => ({
  timeline() {
    const { timeline, playing = false } = workbench.session.getState();
    return {
      seconds: timeline?.seconds,
      duration: timelineSeconds(workbench.runtime),
      loop: timeline?.loop ?? true,
      playing,
    };
  },
  setTime: (seconds) => setTime(workbench.runtime, seconds),
  setLoop: (loop) => setLoop(workbench.runtime, loop),
  play: () => play(workbench.runtime),
  pause: () => pause(workbench.runtime),
  clips: (id) => (nodeInfo(workbench.runtime, nodeById(workbench.scene, id))?.clips ?? []).map((clip) => ({ ...clip })),
  setClip: (id, wanted) => setClip(workbench, id, wanted),
});
