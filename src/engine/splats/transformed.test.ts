import { describe, expect, test } from 'vitest';
import { lookAt } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { psnr } from '../../geometry/pictures/psnr.ts';
import { fromAxisAngle } from '../../geometry/maths/quat.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import type { SplatBlock } from '../../geometry/splats/splats.ts';
import { splatTransform } from '../../geometry/splats/transform-splats.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { drawOnCpu } from './cpu-twin.ts';

const worldFromView = lookAt([3, -2, 4], [0.2, 0.1, -0.3], [0, 1, 0]);
const camera = { worldFromView, width: 48, height: 48, fx: 60, fy: 60, near: 0.2 };
const draw = (block: SplatBlock, worldFromModel = mat4.IDENTITY) =>
  drawOnCpu({ objects: [{ block, worldFromModel }], camera }).pixels;
const placed = (scale: Vec3, angle = 2.1) => mat4.compose([0.2, 0.1, -0.3], fromAxisAngle([1, -2, 0.5], angle), scale);

describe('transformed splats look like the originals drawn under that transform', () => {
  test.each<[string, mat4.Mat4, 0 | 1 | 2 | 3]>([
    ['turned and scaled', placed([1.4, 1.4, 1.4]), 3],
    ['turned half way round', placed([1, 1, 1], Math.PI), 2],
    ['mirrored', placed([-1, 1, 1]), 3],
    ['stretched', placed([2, 0.5, 1]), 0],
    ['sheared and mirrored', mat4.multiply(placed([1, -1.5, 0.4], 0.3), placed([1.2, 1, 0.7])), 0],
  ])('%s', (_, transform, shDegree) => {
    const block = randomSplats({ count: 80, seed: 3, shDegree, scales: [0.01, 0.4] });
    block.logScales[2] = -Infinity;
    const moved = splatTransform(transform, shDegree).block(block);
    const wanted = draw(block, transform);
    expect(psnr(draw(moved), wanted)).toBeGreaterThan(70);
    expect(psnr(draw({ ...moved, rotations: block.rotations }), wanted)).toBeLessThan(40);
    if (shDegree > 0) expect(psnr(draw({ ...moved, sh: block.sh }), wanted)).toBeLessThan(40);
  });
});

test('a transform without volume is refused', () => {
  expect(() => splatTransform(placed([1, 0, 1]), 0)).toThrow('flattens');
});
