import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { prepareSource } from '../../ops/remesh/prepare.ts';
import { crossingPairs } from '../../ops/remesh/test-crossings.ts';
import { measureDeviation } from '../../ops/remesh/test-deviation.ts';
import { judge, NO_FAULTS } from '../../ops/remesh/test-judge.ts';
import { box, meshOf, moved, patch, soup, sphere, torus, turning } from '../../ops/remesh/test-shapes.ts';
import { TriangleTree } from '../../ops/remesh/triangle-tree.ts';
import { DEVICE_KINDS, testGpu } from '../gpu/test-gpu.ts';
import { ResolutionError } from './errors.ts';
import { gridAround } from './grid.ts';
import { remeshOnCpu as remesh } from './test-solid.ts';

const plane = (u, v) => [u, v, 0];

async function run(gpu, triangles, settings = {}) {
  const source = meshOf(triangles);
  const remeshed = await remesh(gpu, prepareSource(source, settings.mode ?? 'solid'), { resolution: 32, ...settings });
  const { mesh } = remeshed;
  const verdict = judge(mesh);
  expect([verdict.faults, remeshed.warnings]).toEqual([NO_FAULTS, []]);
  return { ...remeshed, ...verdict, mesh, source };
}

function expectWithin(actual, expected, share) {
  expect(Math.abs(actual / expected - 1), `${actual} against ${expected}`).toBeLessThan(share);
}

describe.each(DEVICE_KINDS)('remesh at $kind', async (options) => {
  const gpu = await testGpu(options);

  test.each([1, 2, 5])('a shell %d voxels thick has two walls at half that from the source', async (thickness) => {
    const { mesh, source, parts, genus, voxelSize } = await run(gpu, sphere(), { mode: 'shell', thickness });
    const half = (thickness / 2) * voxelSize;
    expect([parts.length, genus]).toEqual([2, 0]);
    expectWithin(parts[0], (4 / 3) * Math.PI * (1 + half) ** 3, 0.01);
    expectWithin(parts[1], (-4 / 3) * Math.PI * (1 - half) ** 3, 0.01);
    const { meanError, maxError } = measureDeviation(mesh, source);
    expectWithin(meanError, half, 0.03);
    expect(maxError - half).toBeLessThan(0.1 * voxelSize);
  });

  test.each([
    ['sphere', sphere(), 0],
    ['torus', moved(torus(), turning(1)), 1],
    ['box on the axes', box([0, 0, 0], [1, 0.5, 0.25]), 0],
  ])('a solid %s keeps its genus, its volume and its place', async (_, triangles, expectedGenus) => {
    const { mesh, source, parts, genus, volume, voxelSize } = await run(gpu, triangles, { resolution: 48 });
    expect([parts.length, genus]).toEqual([1, expectedGenus]);
    expectWithin(volume, judge(source).volume, 0.005);
    expect(measureDeviation(mesh, source).maxError).toBeLessThan(0.1 * voxelSize);
  });

  const isThorough = options.portable || import.meta.env.RUNS_ALL;

  test.runIf(isThorough).each(['solid', 'shell'])(
    'a %s of any soup is closed and manifold, and no faces cross',
    async (mode) => {
      for (let seed = 0; seed < 6; seed++) {
        const settings = { mode, resolution: 13 + 4 * seed, thickness: 1 + (seed % 2) / 2 };
        const { mesh, parts, volume } = await run(gpu, soup(seed, [5, 40, 150][seed % 3]), settings);
        if (options.portable) expect(crossingPairs(mesh)).toEqual([]);
        expect(volume).toBeGreaterThan(0);
        if (mode === 'solid') expect(parts.at(-1), 'a cavity').toBeGreaterThan(0);
      }
    },
  );

  test.runIf(isThorough)('any pattern of signs gives a closed manifold', async () => {
    const random = seededRandom(1);
    const { origin } = gridAround({ min: [0, 0, 0], max: [20, 20, 20] }, 20, 0);
    const corners = Array.from({ length: 19 ** 3 }, (_, i) =>
      [i % 19, Math.floor(i / 19) % 19, Math.floor(i / 361)].map((step, axis) => step + 1 + (origin[axis] % 1)),
    );
    // In the thinnest shell, a point puts just its own corner inside.
    const points = [[0, 0, 0], [20, 20, 20], ...corners.filter(([x]) => random() < 0.2 + x / 32)];
    const source = meshOf(points.map((point) => [point, point, point]));
    const { mesh } = await remesh(gpu, source, { mode: 'shell', resolution: 20, thickness: 1 });
    const { faults, genus } = judge(mesh);
    expect([faults, crossingPairs(mesh)]).toEqual([NO_FAULTS, []]);
    expect(genus).toBeGreaterThan(100);
  });

  test.each(['solid', 'shell'])('a %s has the same bytes again, and in slabs', async (mode) => {
    const source = prepareSource(meshOf([...soup(7, 20), ...sphere(16)]), mode);
    const bytesOf = ({ mesh }) => new Uint32Array([...new Uint32Array(mesh.positions.buffer), ...mesh.indices]).join();
    const settings = { mode, resolution: 40 };
    const whole = await remesh(gpu, source, settings);
    expect(bytesOf(await remesh(gpu, source, settings)) === bytesOf(whole)).toBe(true);

    const { maxBindingSize } = gpu.memory;
    gpu.memory.maxBindingSize = 200_000;
    const paged = await remesh(gpu, source, settings).finally(() => (gpu.memory.maxBindingSize = maxBindingSize));
    expect(whole.slabs).toBe(1);
    expect(paged.slabs).toBeGreaterThan(1);
    expect(bytesOf(paged) === bytesOf(whole)).toBe(true);
  });
});

describe('solid mode', async () => {
  const gpu = await testGpu({ portable: true });

  test.each([1, 2, 3, 4, 5, 6])('keeps the corners and creases of a turned cube (%d)', async (seed) => {
    const turn = turning(seed);
    const { mesh, source, parts, genus, volume, voxelSize } = await run(gpu, moved(box(), turn));
    expect([parts.length, genus]).toEqual([1, 0]);
    expectWithin(volume, 1, 0.002);
    expect(crossingPairs(mesh)).toEqual([]);
    expect(measureDeviation(mesh, source).maxError).toBeLessThan(0.25 * voxelSize);
    const tree = new TriangleTree(mesh);
    let worst = 0;
    for (let edge = 0; edge < 12; edge++) {
      for (let step = 0; step <= 50; step++) {
        const point = [step / 50, edge & 1, (edge >> 1) & 1];
        worst = Math.max(worst, tree.distance(...turn(point.map((_, axis) => point[(axis + (edge >> 2)) % 3]))));
      }
    }
    expect(worst / voxelSize).toBeLessThan(0.25);
  });

  test('unites overlapping parts however they are wound, and drops what is inside', async () => {
    const random = seededRandom(1);
    const triangles = [...box(), ...box([0.5, 0.5, 0.5], [1.5, 1.5, 1.5]), ...box([0.1, 0.1, 0.1], [0.4, 0.4, 0.4])];
    const flipped = triangles.map((triangle) => (random() < 0.5 ? triangle.toReversed() : triangle));
    const { parts, genus, volume } = await run(gpu, moved(flipped, turning(2)));
    expect([parts.length, genus]).toEqual([1, 0]);
    expectWithin(volume, 2 - 0.125, 0.005);
  });

  test('keeps separate parts apart, and a deep pocket open', async () => {
    const walls = [0, 1].flatMap((side) => [
      ...box([0.8 * side, 0, 0], [0.2 + 0.8 * side, 1, 1]),
      ...box([0, 0.8 * side, 0], [1, 0.2 + 0.8 * side, 1]),
    ]);
    const cup = [...walls, ...box([0, 0, 0], [1, 1, 0.2])];
    const { parts, genus } = await run(gpu, [...cup, ...box([1.2, 0, 0], [1.7, 0.5, 0.5])]);
    expect([parts.length, genus]).toEqual([2, 0]);
    expectWithin(parts[0], 1 - 0.6 * 0.6 * 0.8, 0.005);
    expectWithin(parts[1], 0.125, 0.005);
  });

  test('leaves no crumb at the tip of a spike, and keeps a speck of the source', async () => {
    const spindle = patch(16, 2, (u, v) => {
      const radius = v === 0.5 ? 0.3 : 0;
      return [radius * Math.cos(2 * Math.PI * u), radius * Math.sin(2 * Math.PI * u), 2 * v];
    });
    const speck = box([1.2, 0, 1], [1.201, 0.001, 1.001]);
    for (let seed = 0; seed < 24; seed++) {
      const { parts } = await run(gpu, moved([...spindle, ...speck], turning(seed)), { resolution: 16 });
      expect(parts, `seed ${seed}`).toHaveLength(2);
    }
  });

  test('closes a large hole flat', async () => {
    const { parts, genus, volume } = await run(gpu, moved(sphere(96, 2 / 3), turning(3)));
    expect([parts.length, genus]).toEqual([1, 0]);
    expectWithin(volume, (4 / 3) * Math.PI - (Math.PI * 0.5 ** 2 * 2.5) / 3, 0.01);
  });

  test('closes the cracks between loose triangles without filling a tunnel', async () => {
    const loose = torus().map((triangle) => {
      const centre = vec3.scale(triangle.reduce(vec3.add), 1 / 3);
      return triangle.map((point) => vec3.add(vec3.scale(point, 0.9), vec3.scale(centre, 0.1)));
    });
    const { parts, genus, volume } = await run(gpu, loose, { resolution: 48 });
    expect([parts.length, genus]).toEqual([1, 1]);
    expectWithin(volume, judge(meshOf(torus())).volume, 0.02);
  });

  // At resolution 32, between two boxes that fix the grid.
  const { origin } = gridAround({ min: [0, 0, 0], max: [1, 1, 1] }, 32, 0);
  const onGrid = origin.map((start) => start + 20 / 32);
  const anchors = [...box([0, 0, 0], [0.2, 0.2, 0.2]), ...box([0.8, 0.8, 0.8], [1, 1, 1])];

  test.each([0, 0.37])('leaves a face of slope %d flat where it grazes a row of corners', async (slope) => {
    const lifted = ([x, y, z]) => [x, y, z + onGrid[2] + slope * (y - onGrid[1]) + 0.001 / 32];
    const { mesh, source, parts, voxelSize } = await run(gpu, [
      ...anchors,
      ...moved(box([0.3, 0.3, 0], [0.7, 0.7, 0.2]), lifted),
    ]);
    expect(parts).toHaveLength(3);
    expect(measureDeviation(mesh, source).maxError).toBeLessThan(0.25 * voxelSize);
  });

  test.each([1.75, 4])(
    'gives a sheet a thickness of %d voxels, on a plane of the grid or off it',
    async (thickness) => {
      for (const z of [onGrid[2], 0.5]) {
        const { mesh, parts, voxelSize } = await run(gpu, [...anchors, ...patch(1, 1, (u, v) => [u, v, z])], {
          thickness,
        });
        expect(parts).toHaveLength(3);
        expectWithin(new TriangleTree(mesh).distance(0.5, 0.5, z), (thickness / 2) * voxelSize, 0.02);
      }
    },
  );

  test.each([
    ['sheet on the axes', patch(1, 1, plane)],
    ['turned sheet', moved(patch(3, 3, plane), turning(4))],
    ['plate thinner than a voxel', moved(box([0, 0, 0], [1, 1, 0.015]), turning(5))],
    ['wire', moved(box([0, 0, 0], [1, 0.004, 0.004]), turning(6))],
    [
      'box with a fin and a wire',
      [...box([0, 0, -0.3], [0.3, 1, 0.3]), ...patch(1, 1, plane), ...box([0, 0.5, 0.2], [1, 0.505, 0.205])],
    ],
  ])('thickens a %s into one piece without holes', async (_, triangles) => {
    const { mesh, source, parts, genus, voxelSize } = await run(gpu, triangles);
    expect([parts.length, genus]).toEqual([1, 0]);
    expect(measureDeviation(mesh, source).maxError).toBeLessThan(1.25 * voxelSize);
    const tree = new TriangleTree(mesh);
    for (const point of triangles.flat()) expect(tree.distance(...point)).toBeLessThan(voxelSize);
  });
});

describe('a run that does not finish', async () => {
  const gpu = await testGpu({ portable: true });
  const source = prepareSource(meshOf(sphere(16)), 'solid');
  const expectNoMemory = () => expect(gpu.memory.report()).toMatchObject({ used: 0, pooled: 0 });

  test('frees its memory, wherever it is cancelled', async () => {
    const progress = [];
    await remesh(gpu, source, { resolution: 16 }, { onProgress: (fraction) => progress.push(fraction) });
    expectNoMemory();
    expect(progress).toEqual(progress.toSorted((a, b) => a - b));
    expect(progress.at(-1)).toBeCloseTo(1);
    for (const cancelAt of [0, 0.2, 0.32, 0.5, 0.9, progress.at(-1)]) {
      const controller = new AbortController();
      const onProgress = (fraction) => fraction >= cancelAt && controller.abort();
      const running = remesh(gpu, source, { resolution: 16 }, { signal: controller.signal, onProgress });
      await expect(running).rejects.toMatchObject({ name: 'AbortError' });
      expectNoMemory();
    }
  });

  test.each([
    ['maxBindingSize', 40_000, /maxStorageBufferBindingSize/],
    ['budget', 2_000_000, /GPU memory/],
  ])('names the largest resolution that fits the %s', async (limit, bytes, cause) => {
    const before = gpu.memory[limit];
    gpu.memory[limit] = bytes;
    try {
      const error = await remesh(gpu, source, { resolution: 200 }).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(ResolutionError);
      expect(error.message).toMatch(cause);
      expect(error.message).toContain(`the largest that fits is ${error.largestResolution}`);
      expectNoMemory();
      await remesh(gpu, source, { resolution: error.largestResolution });
      const larger = { resolution: Math.ceil(1.2 * error.largestResolution) };
      await expect(remesh(gpu, source, larger)).rejects.toThrow(ResolutionError);
    } finally {
      gpu.memory[limit] = before;
    }
  });

  test('says what is wrong with its input', async () => {
    const triangle = (...coordinates) => meshOf([[coordinates]]);
    await expect(remesh(gpu, meshOf([]), {})).rejects.toThrow('no triangles');
    await expect(remesh(gpu, triangle(0, 0, 0, 1, 0, 0, NaN, 1, 0), {})).rejects.toThrow('not finite');
    await expect(remesh(gpu, triangle(1, 1, 1, 1, 1, 1, 1, 1, 1), {})).rejects.toThrow('one point');
    await expect(remesh(gpu, source, { resolution: 4096 })).rejects.toThrow('resolution must be');
    expectNoMemory();
  });
});
