import type { NodeId } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { currentScene } from '../../scene/scene-store.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { nodeInfo } from '../node-bounds.ts';
import { pause, play, setClip, setLoop, setTime, timelineSeconds } from '../view/timeline.ts';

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

export const animationApi: AnimationApi = {
  timeline() {
    const { timeline, playing = false } = sessionStore.getState();
    return { seconds: timeline?.seconds, duration: timelineSeconds(), loop: timeline?.loop ?? true, playing };
  },
  setTime,
  setLoop,
  play,
  pause,
  clips: (id) => (nodeInfo(nodeById(currentScene(), id))?.clips ?? []).map((clip) => ({ ...clip })),
  setClip,
};
