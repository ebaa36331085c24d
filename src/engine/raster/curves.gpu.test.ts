import { describe, expect, test } from 'vitest';
import * as bounds from '../../geometry/maths/bounds.ts';
import { rayThrough } from '../../geometry/cameras/camera.ts';
import { openness, strandShading } from '../../geometry/meshes/strands.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { FRONT_CAMERA, modelOf, shape, TestStage, unlit } from './test-scene.ts';

const POINTS = [
  [-1.2, -1, 0],
  [-0.2, 0.9, 0.3],
  [1.2, -0.3, -0.5],
];
const RADII = [0.1, 0.3, 0.2];
const CURVE = { ...shape('lines', POINTS, [0, 1, 1, 2]), radii: new Float32Array(RADII), material: unlit(1, 1, 1) };

/** How far a ray passes from the nearest of the spheres that sweep the curve. */
function clearance({ origin, direction }) {
  const gaps = Array.from({ length: 200 }, (_, i) => {
    const [first, share] = [Math.floor(i / 100), (i % 100) / 99];
    const center = vec3.add(vec3.scale(POINTS[first], 1 - share), vec3.scale(POINTS[first + 1], share));
    const radius = RADII[first] * (1 - share) + RADII[first + 1] * share;
    return vec3.length(vec3.cross(vec3.subtract(center, origin), vec3.normalize(direction))) - radius;
  });
  return Math.min(...gaps);
}

describe('curves', async () => {
  const stage = new TestStage(await testGpu({ portable: true }));

  test.each([FRONT_CAMERA, { ...FRONT_CAMERA, fx: 8, fy: 8, orthographic: { far: 9 } }])(
    'cover what their swept spheres do (%#)',
    async (camera) => {
      const picture = await stage.show(
        modelOf([{ ...CURVE, strands: strandShading(modelOf([CURVE]).primitives[0], CURVE.radii) }]),
        { camera },
      );
      let area = 0;
      for (let i = 0; i < 32 * 32; i++) {
        const [x, y] = [i % 32, Math.floor(i / 32)];
        const gapPx = 8 * clearance(rayThrough(camera, x + 0.5, y + 0.5));
        area += Math.max(0, Math.min(1, 0.5 - gapPx));
        if (Math.abs(gapPx) > 0.7) expect(picture.depth(x, y) > 0, `at ${x}, ${y}`).toBe(gapPx < 0);
      }
      expect(area).toBeGreaterThan(100);
      expect(Math.abs(picture.coveredPx() / area - 1)).toBeLessThan(0.04);
    },
  );

  test('a lone strand is in full light, and the heart of a bundle is in shade', () => {
    const lightOf = (side) => {
      const strands = Array.from({ length: side * side }, (_, i) =>
        [0, 10, 20].map((y) => [i % side, y, Math.floor(i / side)]),
      );
      const curves = shape(
        'lines',
        strands.flat(),
        strands.flatMap((_, i) => [0, 1, 1, 2].map((end) => 3 * i + end)),
      );
      return openness(
        { ...curves, bounds: bounds.ofPositions(curves.positions) },
        new Float32Array(3 * side * side).fill(0.4),
      );
    };
    expect([...lightOf(1)]).toEqual([1, 1, 1]);
    const bundle = lightOf(21);
    // On the side of an opaque bundle, one of the four directions across a strand is open.
    expect(bundle[3 * 10 + 1]).toBeCloseTo(0.25, 1);
    expect(bundle[3 * 220 + 1]).toBeLessThan(0.1);
  });
});
