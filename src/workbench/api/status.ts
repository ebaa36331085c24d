import type { AdapterSummary } from '../../engine/gpu/device.ts';
import type { FrameStats, MemoryStats } from '../../runtime/state.ts';
import type { Workbench } from '../workbench.ts';

export interface StatusApi {
  /** Resolves when no job is running, the scene is saved, and the frame on screen is current. */
  idle(this: void): Promise<void>;
  adapter(): Promise<AdapterSummary>;
  memory(): Promise<MemoryStats>;
  /** Of the viewport's last frame. */
  stats(): FrameStats | undefined;
}

export const statusApi = (workbench: Workbench): StatusApi => ({
  idle: workbench.jobs.idle,
  adapter: async () => ({ ...(await workbench.runtime.engine()).gpu.adapter }),
  memory: async () => (await workbench.runtime.engine()).memory,
  stats: () => structuredClone(workbench.session.getState().frame),
});
