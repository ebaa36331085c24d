import type { AdapterSummary } from '../../engine/gpu/device.ts';
import { sessionStore, type FrameStats, type MemoryStats } from '../../scene/session-store.ts';
import { currentEngine } from '../engine.ts';
import { idle } from '../idle.ts';
import { memoryStats } from '../memory.ts';

export interface StatusApi {
  /** Resolves when no job is running, the scene is saved, and the frame on screen is current. */
  idle(): Promise<void>;
  adapter(): Promise<AdapterSummary>;
  memory(): Promise<MemoryStats>;
  /** Of the viewport's last frame. */
  stats(): FrameStats | undefined;
}

export const statusApi: StatusApi = {
  idle,
  adapter: async () => ({ ...(await currentEngine()).gpu.adapter }),
  memory: memoryStats,
  stats: () => structuredClone(sessionStore.getState().frame),
};
