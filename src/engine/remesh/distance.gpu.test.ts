import { describe, expect, test } from 'vitest';
import { box, meshOf, soup } from '../../ops/remesh/test-shapes.ts';
import { triangleDistanceSquared } from '../../ops/remesh/triangle-tree.ts';
import { DEVICE_KINDS, readWords, testGpu } from '../gpu/test-gpu.ts';
import { measureDistances } from './distance.ts';
import { cornerOf, toVoxels } from './grid.ts';
import { uploadSource } from './source.ts';
import { survey } from './survey.ts';
import { Workspace } from './workspace.ts';

const surveyOf = (work, mesh, settings) =>
  survey(work, uploadSource(work, mesh), { mode: 'shell', thickness: 2, ...settings });

/** The field by corner, as "x,y,z". */
async function fieldOf(gpu, mesh, settings) {
  const work = new Workspace(gpu);
  const { grid, band, walk, slabs } = await surveyOf(work, mesh, settings);
  const field = await measureDistances(work, { band, walk, slab: slabs[0] });
  const distances = new Float32Array((await readWords(gpu, field.squaredDistances)).map((word) => ~word).buffer);
  const nearest = (await readWords(gpu, field.nearest)).map((word) => ~word);
  const corners = new Map();
  (await readWords(gpu, band.brickKeys, band.brickCount)).forEach((key, brick) => {
    for (let bit = 0; bit < 64; bit++) {
      const corner = cornerOf(grid, key, bit);
      const slot = 64 * brick + bit;
      corners.set(corner.join(), { corner, distance: Math.sqrt(distances[slot]), triangle: nearest[slot] });
    }
  });
  work.release();
  return { grid, corners, reach: walk.margin, voxels: { ...mesh, positions: toVoxels(grid, mesh.positions) } };
}

function differencesFromBruteForce({ corners, reach, voxels }, candidates) {
  const wrong = [];
  let within = 0;
  for (const corner of candidates) {
    const all = Array.from({ length: voxels.indices.length / 3 }, (_, triangle) =>
      Math.sqrt(triangleDistanceSquared(voxels, triangle, ...corner)),
    );
    const expected = Math.min(...all);
    const { distance = NaN, triangle } = corners.get(corner.join()) ?? {};
    if (expected < reach - 1e-3) {
      within++;
      if (!(Math.abs(distance - expected) < 1e-3 && all[triangle] < expected + 1e-3))
        wrong.push({ corner, distance, expected });
    } else if (expected > reach + 1e-3 && !Number.isNaN(distance)) wrong.push({ corner, distance, expected });
  }
  return { wrong: wrong.slice(0, 5), within };
}

describe.each(DEVICE_KINDS)('the distance field at $kind', async (options) => {
  const gpu = await testGpu(options);

  test.each([
    ['a soup', soup(1, 25), 2],
    ['a soup, in a wide band', soup(2, 10), 7],
    ['a box', box(), 1],
  ])('equals brute force at every corner of the grid: %s', async (_, triangles, thickness) => {
    const field = await fieldOf(gpu, meshOf(triangles), { resolution: 20, thickness });
    const [width, height, depth] = field.grid.bricks.map((bricks) => 4 * bricks);
    const corners = Array.from({ length: width * height * depth }, (_, i) => [
      i % width,
      Math.floor(i / width) % height,
      Math.floor(i / width / height),
    ]);
    const { wrong, within } = differencesFromBruteForce(field, corners);
    expect(wrong).toEqual([]);
    expect(within).toBeGreaterThan(2000);
  });

  test('is exact along a sliver that crosses a large grid, and holds little else', async () => {
    const sliver = [
      [0, 0, 0],
      [1, 0.9, 0.8],
      [0.7, 0.63001, 0.56],
    ];
    const field = await fieldOf(gpu, meshOf([sliver]), { resolution: 512 });
    expect(field.corners.size).toBeLessThan(400 * 512);
    const { wrong, within } = differencesFromBruteForce(
      field,
      [...field.corners.values()].map(({ corner }) => corner),
    );
    expect(wrong).toEqual([]);
    const length = 512 * Math.hypot(...sliver[1]);
    expect(within / (Math.PI * field.reach ** 2 * length)).toBeCloseTo(1, 1);
  });

  test('gives a tie to the lowest triangle', async () => {
    const triangles = soup(3, 5);
    const { corners } = await fieldOf(gpu, meshOf([...triangles, ...triangles]), { resolution: 16 });
    const named = [...corners.values()].filter(({ distance }) => distance >= 0).map(({ triangle }) => triangle);
    expect(Math.max(...named)).toBe(4);
  });

  test('grows with the surface, not the volume', async () => {
    const bricksAt = async (resolution) => {
      const work = new Workspace(gpu);
      const { band } = await surveyOf(work, meshOf(box()), { resolution });
      work.release();
      return band.brickCount;
    };
    expect((await bricksAt(96)) / (await bricksAt(48))).toBeLessThan(4.5);
  });
});
