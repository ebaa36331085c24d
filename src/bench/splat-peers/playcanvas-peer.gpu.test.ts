import { expect, test, vi } from 'vitest';
import { lookAt, TRAINER_NEAR } from '../../geometry/cameras/camera.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import { exportSplats } from '../../ops/export-splats.ts';
import { open } from './playcanvas-peer.ts';

test('every pass of a PlayCanvas frame is timed, and no compute pass of the next', async () => {
  const stream = { count: 300, shDegree: 0, blocks: [randomSplats({ count: 300, seed: 1 })] };
  const peer = await open(document.createElement('canvas'), [await exportSplats([{ stream }], 'sog')]);
  const worldFromView = lookAt([0, 0, 4], [0, 0, 0], [0, 1, 0]);
  const camera = { worldFromView, width: 64, height: 64, fx: 64, fy: 64, near: TRAINER_NEAR };
  const spies = ['beginComputePass', 'beginRenderPass'].map((name) => vi.spyOn(GPUCommandEncoder.prototype, name));
  const areTimed = (spy) => new Set(spy.mock.calls.map(([pass]) => Boolean(pass?.timestampWrites)));
  try {
    await peer.settleAt(camera);
    vi.clearAllMocks();
    const passes = await peer.passTimes(camera);
    for (const spy of spies) expect(areTimed(spy)).toEqual(new Set([true]));
    expect(passes.map(({ name }) => name)).toContain('GSplatLocalRasterize');
    vi.clearAllMocks();
    await peer.draw(camera);
    // Its one render pass keeps its descriptor, timestamps and all.
    expect(spies[1]).toHaveBeenCalledOnce();
    expect(areTimed(spies[0])).toEqual(new Set([false]));
  } finally {
    vi.restoreAllMocks();
    peer.dispose();
  }
});
