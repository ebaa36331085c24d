import { nodeInfo } from '../../runtime/node-bounds.ts';
import type { NodeId } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { pause, play, setLoop, setTime, timelineSeconds } from '../../runtime/playback.ts';
import { setClip } from '../view/clip.ts';
import type { Workbench } from '../workbench.ts';

export interface AnimationApi {
  /** `seconds` is absent while objects stand in their rest pose. */
  timeline(): { seconds?: number; duration: number; loop: boolean; playing: boolean };
  /** Pauses at that time. Without one, objects return to their rest pose. */
  setTime(seconds?: number): void;
  setLoop(loop: boolean): void;
  play(): void;
  pause(): void;
  clips(id: NodeId): { name: string; seconds: number }[];
  /** By index or by name. `'none'` keeps the node at rest. */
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
