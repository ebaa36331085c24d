import { afterEach, describe, expect, test } from 'vitest';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import { framingBounds } from '../../geometry/models/model.ts';
import { openAsset } from '../../ops/open.ts';
import { CORPUS_URL, testGpu } from '../gpu/test-gpu.ts';
import { SceneBvh } from './scene-bvh.ts';
import { expectBruteForce, instanceOf } from './test-scenes.ts';

const gpu = await testGpu({ portable: true });
const bvh = new SceneBvh(gpu, { quality: 'high' });
afterEach(() => bvh.release());

/** Unit squares in the plane z = 0, row by row, each as its lower triangle and then its upper one. */
function grid(side) {
  const positions = new Float32Array(3 * (side + 1) ** 2);
  const indices = new Uint32Array(6 * side ** 2);
  for (let i = 0; i < (side + 1) ** 2; i++) positions.set([i % (side + 1), Math.floor(i / (side + 1))], 3 * i);
  for (let cell = 0; cell < side ** 2; cell++) {
    const [low, high] = [cell + Math.floor(cell / side), cell + Math.floor(cell / side) + side + 1];
    indices.set([low, low + 1, high + 1, low, high + 1, high], 6 * cell);
  }
  return { kind: 'triangles', positions, indices, material: 0, bounds: bounds.ofPositions(positions) } as const;
}

// The software GPU takes a minute over this. Small pages cover the same code there.
test.skipIf(gpu.adapter.software)('a mesh of 7 million triangles is paged at default limits', async () => {
  const side = 1880;
  const random = seededRandom(1);
  await bvh.update([instanceOf(gpu, grid(side))]);
  expect(bvh.stats()).toMatchObject({ elements: 2 * side ** 2, pages: 3 });
  const triangles = Array.from({ length: 20_000 }, () => Math.floor(random() * 2 * side ** 2));
  const hits = await bvh.closestHits(
    triangles.map((triangle) => ({
      origin: [((triangle >> 1) % side) + 0.5, Math.floor((triangle >> 1) / side) + (triangle % 2 ? 0.8 : 0.2), 1],
      direction: [0, 0, -1],
    })),
  );
  expect(hits.map((hit) => hit?.element)).toEqual(triangles);
});

describe.skipIf(!CORPUS_URL)('real models', () => {
  const slow = ['architecture/sponza_cd.glb', 'scans/nefertiti.obj', 'cad/fandisk.obj'];
  test.for([...slow, 'cad/plate_holes.STL', 'points/livingroom-small.ply'])(
    '%s equals brute force',
    async (path, { skip }) => {
      skip(gpu.adapter.software && slow.includes(path), 'A software GPU takes too long over it');
      const blob = await (await fetch(`${CORPUS_URL}/data/mesh/${path}`)).blob();
      const model = await openAsset({ name: path, entry: path, files: [{ path, blob }] });
      const geometries = model.primitives.map((primitive) => instanceOf(gpu, primitive));
      const instances = model.placements.map(({ primitive, modelFromPrimitive }) => ({
        ...geometries[primitive],
        worldFromGeometry: mat4.multiply(mat4.translation([4e6, 0, -3e6]), modelFromPrimitive),
      }));
      await bvh.update(instances);
      const distance = bounds.longestSide(framingBounds(model)) / 4;
      await expectBruteForce(bvh, instances, seededRandom(2), { count: 48, distance, radiusPerDepth: 1e-3 });
    },
  );
});
