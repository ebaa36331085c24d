import { expect, test, vi } from 'vitest';
import { lookAt, TRAINER_NEAR } from '../../geometry/camera.ts';
import { randomSplats } from '../../geometry/random-splats.ts';
import { exportSplats } from '../../ops/export-splats.ts';
import { open } from './playcanvas-peer.ts';

test('computing only, PlayCanvas makes every dispatch of a frame and no draw', async () => {
  const stream = { count: 300, shDegree: 0, blocks: [randomSplats({ count: 300, seed: 1 })] };
  const peer = await open(document.createElement('canvas'), [await exportSplats([{ stream }], 'sog')]);
  const worldFromView = lookAt([0, 0, 4], [0, 0, 0], [0, 1, 0]);
  const camera = { worldFromView, width: 64, height: 64, fx: 64, fy: 64, near: TRAINER_NEAR };
  const calls = {
    direct: vi.spyOn(GPUComputePassEncoder.prototype, 'dispatchWorkgroups'),
    indirect: vi.spyOn(GPUComputePassEncoder.prototype, 'dispatchWorkgroupsIndirect'),
    draws: vi.spyOn(GPURenderPassEncoder.prototype, 'drawIndirect'),
  };
  const callsOfFrame = async () => {
    vi.clearAllMocks();
    await peer.draw(camera);
    await peer.finished();
    return Object.fromEntries(Object.entries(calls).map(([name, spy]) => [name, spy.mock.calls.length]));
  };
  try {
    await peer.settleAt(camera);
    const whole = await callsOfFrame();
    expect(whole.indirect).toBeGreaterThan(0);
    expect(whole.draws).toBe(1);
    expect(await peer.computingOnly(callsOfFrame)).toEqual({ ...whole, draws: 0 });
    expect(await callsOfFrame()).toEqual(whole);
  } finally {
    vi.restoreAllMocks();
    peer.dispose();
  }
});
