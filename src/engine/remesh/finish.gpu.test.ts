import { expect, test } from 'vitest';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { facesIntersect } from '../../geometry/health/crossing.ts';
import { cleanMesh } from '../../ops/remesh/clean.ts';
import { prepareSource } from '../../ops/remesh/prepare.ts';
import { crossingPairs } from '../../ops/remesh/test-crossings.ts';
import { measureDeviation as deviationOnCpu } from '../../ops/remesh/test-deviation.ts';
import { judge, NO_FAULTS } from '../../ops/remesh/test-judge.ts';
import { box, meshOf, moved, patch, skirt, soup, turning, withoutUnderside } from '../../ops/remesh/test-shapes.ts';
import { contourField } from '../field/contour.ts';
import { inWorkspace } from '../field/grid.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { releaseMesh, uploadMesh } from '../mesh/gpu-mesh.ts';
import { measureDeviation } from './deviation.ts';
import { draftOf } from './finish.ts';
import { bvhOver, Passes } from './passes.ts';
import { onCpu, remeshOnCpu } from './test-solid.ts';

const gpu = await testGpu({ portable: true });
const run = (triangles, settings) => remeshOnCpu(gpu, prepareSource(meshOf(triangles), 'solid'), settings);

test('faces cross before they are mended, by two tests that share no code, and none do afterwards', async () => {
  const settings = { mode: 'solid', resolution: 12, thickness: 1 } as const;
  const passes = new Passes(gpu, prepareSource(meshOf(soup(2, 40)), 'solid'));
  const { mesh: draft } = await onCpu(gpu, { mesh: await passes.contour(settings, {}, {}, draftOf) });
  passes.release();
  expect(crossingPairs(draft).some(([a, b]) => facesIntersect(draft, a, b))).toBe(true);
  const { mesh, warnings } = await run(soup(2, 40), settings);
  expect([crossingPairs(mesh), judge(mesh).faults, warnings]).toEqual([[], NO_FAULTS, []]);
});

test('faces between refuges never cross, whatever the signs', async () => {
  const random = seededRandom(1);
  const side = gpu.adapter.software ? 12 : 32;
  // Values of plus and minus 1 put each vertex at the mean of the middles of its edges.
  const signs = new Float32Array(side ** 3).map((_, i) => (random() < 0.2 + (0.6 * (i % side)) / side ? -1 : 1));
  const grid = { size: [side, side, side], origin: [0, 0, 0], voxelSize: 1 } as const;
  const draft = await inWorkspace(gpu, {}, async (work) =>
    draftOf(work, await contourField(work, { grid, values: work.upload('signs', signs) }, 'empty')),
  );
  const { mesh } = await onCpu(gpu, { mesh: draft });
  expect([crossingPairs(mesh), judge(mesh).faults]).toEqual([[], NO_FAULTS]);
});

const three = [...box(), ...box([1.4, 0, 0], [2, 0.6, 0.6]), ...box([1.7, 0.9, 0.9], [2, 1.2, 1.2])];

test('measures each piece as a reader of the mesh would', async () => {
  const { mesh, pieces } = await remeshOnCpu(gpu, meshOf(three), { resolution: 20, mode: 'shell' });
  const volumes = pieces.map(({ volume, isCavity }) => (isCavity ? -volume : volume)).sort((a, b) => b - a);
  expect(volumes).toEqual(judge(mesh).parts.map((volume) => expect.closeTo(volume, 4)));
  expect(Math.max(...pieces.map(({ box }) => box.max[0]))).toBe(
    Math.max(...mesh.positions.filter((_, i) => i % 3 === 0)),
  );
});

test('joins loose pieces by the fewest struts', async () => {
  const { mesh, pieces, struts } = await run(moved(three, turning(1)), { resolution: 24, join: true });
  expect([pieces.length, struts, judge(mesh).parts.length, judge(mesh).genus]).toEqual([1, 2, 1, 0]);
  expect(judge(mesh).volume).toBeGreaterThan(1.243);
  expect(judge(mesh).volume).toBeLessThan(1.33);
});

test('fills a model with no underside, and tells a sheet from it', async () => {
  const filled = await run(moved(withoutUnderside(), turning(2)), { resolution: 40 });
  expect(judge(filled.mesh).parts).toEqual([expect.closeTo(0.09, 2)]);
  expect(filled.thickened).toBeLessThan(0.1);
  const sheet = await run(
    patch(1, 1, (u, v) => [u, v, 0.3 * u]),
    { resolution: 12 },
  );
  expect(sheet.thickened).toBe(1);
});

test.each([
  ['a wavy hem', skirt((_, along) => 0.1 * Math.sin(Math.PI * along) ** 2)],
  ['walls of different heights', skirt((wall) => 0.05 * wall, 1)],
])('fills a model with no underside and %s', async (_, triangles) => {
  for (const resolution of gpu.adapter.software ? [16] : [64, 256, 512]) {
    const { mesh, thickened } = await run(moved(triangles, turning(4)), { resolution });
    // The hems are between 0 and 0.15 high.
    expect(judge(mesh).parts).toEqual([expect.toSatisfy((volume) => volume > 0.85 && volume < 1)]);
    expect(thickened).toBeLessThan(0.1);
  }
});

test('the deviation agrees with its twin on the CPU', async () => {
  const source = cleanMesh(meshOf(box())).mesh;
  const bumpy = patch(12, 12, (u, v) => vec3.add([u ** 2, v, 1], [0, 0, 0.2 * u * Math.sin(5 * v)]));
  const { mesh } = cleanMesh(meshOf(bumpy));
  const [onGpu, ofSource] = [await uploadMesh(gpu, mesh), await uploadMesh(gpu, source)];
  const bvh = await bvhOver(gpu, ofSource);
  const found = await measureDeviation(gpu, onGpu, 4, bvh);
  bvh.release();
  [onGpu, ofSource].forEach(releaseMesh);
  const { maxError, meanError } = deviationOnCpu(mesh, source);
  expect(found).toEqual({ maxError: expect.closeTo(maxError, 4), meanError: expect.closeTo(meanError, 2.7) });
});
