import { describe, expect, test } from 'vitest';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { ONE_PART } from '../../geometry/models/parts.ts';
import { DEFAULT_MATERIAL } from '../../geometry/looks/material.ts';
import { mergeTriangles } from '../../geometry/meshes/merge-triangles.ts';
import { exportMesh } from '../export-mesh.ts';
import { describeModel } from '../info.ts';
import { sampleGrid, tessellate } from '../samples/surface.ts';
import { CORPUS, corpusFiles, open } from '../test-files.ts';
import { simplifyModel } from './simplify-model.ts';

const CELLS = 40;

/** A wavy unit square from x = `left`, whose texture coordinates are its x and y. */
function sheet(left, material, cells = CELLS) {
  const surface = (u, v) => [left + u, v, 0.05 * Math.sin(6 * (left + u)) * Math.cos(5 * v)];
  const mesh = tessellate(surface, cells, cells);
  const uvs = [sampleGrid(surface, cells, cells).filter((_, at) => at % 3 < 2)];
  return { kind: 'triangles', ...mesh, uvs, material, bounds: bounds.ofPositions(mesh.positions) };
}

const modelOf = (...primitives) => ({
  primitives,
  parts: ONE_PART,
  placements: primitives.map((_, primitive) => ({ part: 0, primitive, modelFromPrimitive: mat4.IDENTITY })),
  materials: [DEFAULT_MATERIAL, { ...DEFAULT_MATERIAL, name: 'Other' }],
  images: [],
  splats: [],
  warnings: [],
});

test('it reaches the count, with its texture coordinates, materials and borders', async () => {
  const source = modelOf(sheet(0, 0), sheet(1, 1));
  const { model, triangles } = await simplifyModel(source, 800);
  expect(describeModel(model)).toMatchObject({ triangles, mesh: { boundaryEdges: 6 * CELLS, components: 1 } });
  expect(triangles).toBeLessThanOrEqual(800);
  expect(triangles).toBeGreaterThan(760);
  expect(describeModel(model).mesh.area / describeModel(source).mesh.area).toBeCloseTo(1, 2);
  expect(model.primitives.map(({ material }) => material)).toEqual([0, 1]);
  for (const { positions, uvs } of model.primitives) expect(uvs[0]).toEqual(positions.filter((_, at) => at % 3 < 2));
});

test('it stops at what its border allows', async () => {
  const { model, triangles } = await simplifyModel(modelOf(sheet(0, 0)), 4);
  expect(triangles).toBeLessThan(5 * CELLS);
  expect(describeModel(model).mesh.boundaryEdges).toBe(4 * CELLS);
});

test('a coarse part is spared while a fine one has triangles to give', async () => {
  const { model } = await simplifyModel(modelOf(sheet(0, 0, 100), sheet(2, 1, 4)), 5000);
  expect(model.primitives[1].indices.length / 3).toBeGreaterThanOrEqual(30);
});

test('the separate triangles of an STL are joined first', async () => {
  const blob = await exportMesh(mergeTriangles(modelOf(sheet(0, 0))).mesh, 'stl');
  expect((await simplifyModel(await open({ path: 'a.stl', blob }), 400)).triangles).toBeLessThanOrEqual(400);
});

describe.skipIf(!CORPUS)('real files', () => {
  test.each(['gltf/CesiumMan.glb', 'cad/featuretype.STL'])('%s halves, and opens no crack', async (path) => {
    const source = await open(...(await corpusFiles(`data/mesh/${path}`)));
    const before = describeModel(source);
    const after = describeModel((await simplifyModel(source, before.triangles >> 1)).model);
    expect(after.triangles).toBeLessThanOrEqual(before.triangles >> 1);
    expect(after.mesh.boundaryEdges).toBe(before.mesh.boundaryEdges);
    expect(after.mesh.volume / before.mesh.volume).toBeCloseTo(1, 1);
  });
});
