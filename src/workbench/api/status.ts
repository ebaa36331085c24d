import type { AdapterSummary } from '../../engine/gpu/device.ts';
import type { FrameStats, MemoryStats } from '../../runtime/state.ts';
import type { Workbench } from '../workbench.ts';

/** Waiting, and the GPU. */
export interface StatusApi {
  /**
   * Resolves when no job is running, the scene is saved, and the frame on screen is current. It also resolves after a
   * failure, which shows as an alert.
   */
  idle(this: void): Promise<void>;
  /** Names the GPU. It rejects with the cause when there is no WebGPU. */
  adapter(): Promise<AdapterSummary>;
  /** Returns the GPU memory in use, in bytes, by owner. `pooled` is scratch memory that is idle. */
  memory(): Promise<MemoryStats>;
  /** Returns the figures of the viewport's last frame. `count` stands still while nothing changes. */
  stats(): FrameStats | undefined;
}

export const statusApi = (workbench: Workbench): StatusApi => ({
  idle: workbench.jobs.idle,
  adapter: async () => ({ ...(await workbench.runtime.engine()).gpu.adapter }),
  memory: async () => (await workbench.runtime.engine()).memory,
  stats: () => structuredClone(workbench.session.getState().frame),
});
