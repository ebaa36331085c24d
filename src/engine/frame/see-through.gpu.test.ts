import { describe, expect, test } from 'vitest';
import { rayThrough } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as quat from '../../geometry/maths/quat.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import { srgbFromLinear } from '../../geometry/pictures/srgb.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { drawOnCpu } from '../splats/cpu-twin.ts';
import { CAMERA, testFrames } from './test-frames.ts';

const EDGE_PX = 40.5;

describe('see-through meshes among splats', async () => {
  const { splatObject, wall, draw } = testFrames(await testGpu({ portable: true }));
  const cloud = await splatObject(randomSplats({ count: 400, seed: 5 }));

  /** A pane through the view's axis at depth z, turned about the vertical, that ends at a column if it is not turned. */
  async function pane(z, baseColor, turn = 0, untilPx = 400) {
    const { model } = await wall(z, untilPx, { baseColor, alphaMode: 'blend' });
    const about = mat4.multiply(
      mat4.compose([0, 0, z], quat.fromAxisAngle([0, 1, 0], turn), [1, 1, 1]),
      mat4.translation([0, 0, -z]),
    );
    const worldFromModel = mat4.multiply(CAMERA.worldFromView, about);
    const [normal, point] = [mat4.column(worldFromModel, 2), mat4.transformPoint(worldFromModel, [0, 0, z])];
    const layerAt = (x, y) => {
      const { origin, direction } = rayThrough(CAMERA, x + 0.5, y + 0.5);
      const alpha = baseColor[3] * Math.max(0, Math.min(1, untilPx - x));
      const depth = vec3.dot(normal, vec3.subtract(point, origin)) / vec3.dot(normal, direction);
      return { color: baseColor.slice(0, 3).map((value) => alpha * srgbFromLinear(value)), alpha, z: depth };
    };
    return { model, worldFromModel, layerAt };
  }

  async function expectAsTwin(panes, solidZ = Infinity) {
    const solids = solidZ < Infinity ? [await wall(solidZ, 400)] : [];
    const { pixels, renderer } = await draw([...panes, cloud, ...solids]);
    const twinWith = (depthOf) =>
      drawOnCpu({
        objects: [cloud],
        camera: CAMERA,
        backdrop: () => ({ color: solids.length > 0 ? [1, 1, 1] : [0, 0, 0], z: solidZ }),
        layers: (x, y) =>
          panes
            .map(({ layerAt }) => layerAt(x, y))
            .filter(({ z }) => z < solidZ)
            .sort((a, b) => a.z - b.z)
            .map((layer) => ({ ...layer, z: depthOf(layer) })),
      }).pixels;
    // On an outline a layer has one depth, although its samples lie on different panes.
    const tolerance = (i) => ((i >> 2) % CAMERA.width === Math.floor(EDGE_PX) ? 16 : 2);
    const shareOff = (twin) =>
      pixels.filter((value, i) => Math.abs(value - twin[i]) > tolerance(i)).length / pixels.length;
    expect(shareOff(twinWith(({ z }) => z))).toBeLessThan(0.002);
    // What drawing the splats over the panes would give.
    expect(shareOff(twinWith(() => 1e30))).toBeGreaterThan(0.05);
    renderer.release();
  }

  test('panes that cross each other and the cloud mix in the order of depth, with smooth edges', async () => {
    await expectAsTwin([
      await pane(2.6, [1, 0, 0, 0.5], 0.5),
      await pane(2.7, [0, 1, 0.2, 0.4], -0.4),
      await pane(2.2, [0, 0, 1, 0.6], 0, EDGE_PX),
    ]);
  });

  test('those past the fourth are all kept, and one behind a solid wall is not', async () => {
    const depths = [2.3, 2.5, 2.7, 2.9, 2.90001, 2.90002, 3.3];
    await expectAsTwin(await Promise.all(depths.map((z, i) => pane(z, [i % 2, (i % 3) / 2, i / 6, 0.3]))), 3.1);
  });
});
