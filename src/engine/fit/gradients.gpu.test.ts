import { describe, expect, test } from 'vitest';
import type { Camera } from '../../geometry/cameras/camera.ts';
import { IDENTITY } from '../../geometry/maths/mat4.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import type { SplatBlock } from '../../geometry/splats/splats.ts';
import { CAMERA } from '../frame/test-frames.ts';
import { DEVICE_KINDS, testBuffer, testGpu } from '../gpu/test-gpu.ts';
import { drawOnCpu } from '../splats/cpu-twin.ts';
import { maskOf } from '../splats/parts.ts';
import type { Region } from '../splats/tiles.ts';
import { defaultShape, prepareDifferentiable } from './differentiable.ts';
import { GradientPass, type GradientRequest } from './gradient-pass.ts';
import { SplatParameters } from './parameters.ts';
import { GRADIENT_FIELDS, relativeError, slopeOnCpu, slopesOnCpu, wavyGradient } from './test-gradients.ts';

const camera: Camera = { ...CAMERA, width: 37, height: 27, fx: 60, fy: 55, cx: 20, cy: 12 };
const background = [0.2, 0.5, 0.9] as const;
const given = wavyGradient(camera);

function lossOnCpu(block: SplatBlock): number {
  const backdrop = () => ({ color: background, z: Infinity });
  const { colors } = drawOnCpu({ objects: [{ block, worldFromModel: IDENTITY }], camera, backdrop });
  return colors.reduce((sum, value, i) => sum + value * given[i], 0);
}

describe.each(DEVICE_KINDS)('the backward pass at $kind', async (options) => {
  const gpu = await testGpu(options);
  const stages = await prepareDifferentiable(gpu, { ...defaultShape(gpu), segment: 256 });

  async function gradientsOf(block: SplatBlock, request: Partial<GradientRequest> = {}): Promise<SplatBlock> {
    const parameters = new SplatParameters(gpu, { capacity: block.count + 3, shDegree: 3 });
    parameters.append(block);
    const pass = await GradientPass.create(gpu, stages, parameters);
    await pass.run({ camera, background, given: testBuffer(gpu, given), ...request });
    return (await pass.read())[0];
  }

  test('agrees with finite differences at SH degree 3, value by value', async () => {
    const block = randomSplats({ count: 7, seed: 3, shDegree: 3, scales: [0.05, 0.7] });
    const found = await gradientsOf(block);
    for (const field of GRADIENT_FIELDS)
      expect(relativeError(found[field]!, slopesOnCpu(lossOnCpu, block, field)), field).toBeLessThan(0.003);
  });

  test('agrees with finite differences where lists have several segments and pixels stop', async () => {
    const cloud = randomSplats({ count: 900, seed: 4, shDegree: 3, scales: [0.05, 0.5] });
    const block = { ...cloud, opacities: cloud.opacities.map((value) => 0.02 + 0.4 * value ** 3) };
    const { tiles } = drawOnCpu({ objects: [{ block, worldFromModel: IDENTITY }], camera });
    expect(Math.max(...tiles.map((tile) => tile.reaching))).toBeGreaterThan(512);
    const found = await gradientsOf(block);
    const random = seededRandom(1);
    for (const field of ['positions', 'opacities', 'dc'] as const) {
      // Weighted so that the hidden splats count as much as those in front.
      const direction = Array.from(found[field], (value) => (random() * Math.sign(value)) / (Math.abs(value) + 0.003));
      const slope = direction.reduce((sum, value, i) => sum + value * found[field][i], 0);
      expect(slope / slopeOnCpu(lossOnCpu, block, field, direction), field).toBeCloseTo(1, 1.7);
    }
  });

  test('gives the whole picture’s gradients as the sum of its parts’, by regions or by masks', async () => {
    const block = randomSplats({ count: 200, seed: 5, shDegree: 3 });
    const parts: Region[] = [
      { first: [0, 0], size: [1, 2] },
      { first: [1, 0], size: [2, 1] },
      { first: [1, 1], size: [2, 1] },
    ];
    const whole = await gradientsOf(block);
    const byRegion = (part: Region) => ({ regions: [part] });
    const byMask = (part: Region) => ({ mask: { buffer: testBuffer(gpu, maskOf([part], camera)), width: 3 } });
    for (const requestFor of [byRegion, byMask]) {
      const found = await Promise.all(parts.map((part) => gradientsOf(block, requestFor(part))));
      for (const field of GRADIENT_FIELDS) {
        const sum = Array.from(whole[field]!, (_, i) => found.reduce((total, part) => total + part[field]![i], 0));
        expect(relativeError(sum, whole[field]!), field).toBeLessThan(1e-5);
        expect(relativeError(found[0][field]!, whole[field]!), field).toBeGreaterThan(0.1);
      }
    }
  });
});
