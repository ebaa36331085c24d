import { describe, expect, test } from 'vitest';
import { CORPUS_URL, testGpu } from '../../engine/gpu/test-gpu.ts';
import { floats, gltf, meshOf } from '../../formats/gltf/test-gltf.ts';
import { DEFAULT_MATERIAL } from '../../geometry/looks/material.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { mergeTriangles } from '../../geometry/meshes/merge-triangles.ts';
import { areaNormals } from '../../geometry/meshes/normals.ts';
import { ONE_PART } from '../../geometry/models/parts.ts';
import { exportMesh } from '../../ops/export-mesh.ts';
import { describeModel } from '../../ops/info.ts';
import { openAsset } from '../../ops/open.ts';
import { sampleGrid, tessellate } from '../../ops/samples/surface.ts';
import { simplifyModel } from './simplify-model.ts';

const gpu = await testGpu({ portable: true });

const assetOf = (file) => ({ name: file.path, entry: file.path, files: [file] });
const open = (file) => openAsset(assetOf(file));

async function simplified(model, faces) {
  const { glb, triangles } = await simplifyModel(gpu, { model, faces });
  return { model: await open({ path: 'a.glb', blob: glb }), triangles };
}

const CELLS = 24;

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
  const { model, triangles } = await simplified(source, 400);
  expect(describeModel(model)).toMatchObject({ triangles, mesh: { boundaryEdges: 6 * CELLS, components: 1 } });
  expect(triangles).toBeLessThanOrEqual(400);
  expect(triangles).toBeGreaterThan(380);
  expect(describeModel(model).mesh.area / describeModel(source).mesh.area).toBeCloseTo(1, 2);
  expect(model.primitives.map(({ material }) => model.materials[material].name)).toEqual(['Default', 'Other']);
  for (const { positions, uvs } of model.primitives) expect(uvs[0]).toEqual(positions.filter((_, at) => at % 3 < 2));
});

test('it stops at what its border allows', async () => {
  const { model, triangles } = await simplified(modelOf(sheet(0, 0)), 4);
  expect(triangles).toBeLessThan(5 * CELLS);
  expect(describeModel(model).mesh.boundaryEdges).toBe(4 * CELLS);
});

test('a coarse part is spared while a fine one has triangles to give', async () => {
  const { model } = await simplified(modelOf(sheet(0, 0, 40), sheet(2, 1, 4)), 1200);
  expect(model.primitives[1].indices.length / 3).toBeGreaterThanOrEqual(30);
});

test('the separate triangles of an STL are joined first', async () => {
  const blob = await exportMesh(mergeTriangles(modelOf(sheet(0, 0))).mesh, 'stl');
  expect((await simplified(await open({ path: 'a.stl', blob }), 400)).triangles).toBeLessThanOrEqual(400);
});

test('a seam in the texture stays a seam, and no face takes coordinates from across it', async () => {
  const [left, right] = [sheet(0, 0, 16), sheet(1, 0, 16)];
  const both = mergeTriangles(modelOf(left, right)).mesh;
  const uvs = [Float32Array.of(...left.uvs[0], ...right.uvs[0].map((value) => value + 10))];
  const { model, triangles } = await simplified(
    modelOf({ ...left, ...both, uvs, bounds: bounds.ofPositions(both.positions) }),
    160,
  );
  const [
    {
      positions,
      indices,
      uvs: [kept],
    },
  ] = model.primitives;
  expect([triangles <= 160, describeModel(model).mesh.boundaryEdges]).toEqual([true, 6 * 16]);
  expect(positions.filter((x, at) => at % 3 === 0 && x === 1).length).toBeLessThan(2 * 17);
  const shiftAt = (vertex) => Math.round(kept[2 * vertex] - positions[3 * vertex]);
  for (let corner = 0; corner < indices.length; corner += 3) {
    const three = [...indices.subarray(corner, corner + 3)];
    const shift = three.some((vertex) => positions[3 * vertex] > 1) ? 10 : 0;
    expect(three.map(shiftAt)).toEqual([shift, shift, shift]);
  }
});

test('a line where three sheets meet gets coarser, and holds them together with their own coordinates', async () => {
  const fins = [0, 2, 4].map((angle, fin) => {
    const surface = (u, v) => [u, v * Math.cos(angle), v * Math.sin(angle)];
    const mesh = tessellate(fin === 1 ? (u, v) => surface(1 - u, v) : surface, 16, 4);
    return { kind: 'triangles', ...mesh, material: 0, bounds: bounds.ofPositions(mesh.positions) };
  });
  const all = mergeTriangles(modelOf(...fins)).mesh;
  const uvs = [Float32Array.from(fins.flatMap(({ positions }, fin) => Array((2 * positions.length) / 3).fill(fin)))];
  const source = modelOf({ ...fins[0], ...all, uvs, bounds: bounds.ofPositions(all.positions) });
  const { model } = await simplified(source, 4);
  const [before, after] = [source, model].map((each) => describeModel(each).mesh);
  expect([before.nonManifoldEdges, after.boundaryEdges, after.components]).toEqual([16, before.boundaryEdges, 1]);
  expect(after.nonManifoldEdges).toBeLessThan(4);
  expect(after.area).toBeCloseTo(3, 5);
  const [{ indices, uvs: kept }] = model.primitives;
  for (let corner = 0; corner < indices.length; corner += 3)
    expect(new Set([...indices.subarray(corner, corner + 3)].map((vertex) => kept[0][2 * vertex])).size).toBe(1);
});

test('a primitive counts as often as it is placed, and a mirrored one keeps its winding', async () => {
  const source = modelOf(sheet(0, 0, 16), sheet(2, 1, 16));
  const mirror = mat4.fromColumns([-2, 0, 0], [0, 2, 0], [0, 0, 2], [-1, 0, 0]);
  source.placements.push({ part: 0, primitive: 0, modelFromPrimitive: mirror });
  const { model, triangles } = await simplified(source, 400);
  expect([describeModel(model).triangles, triangles <= 400, triangles > 380]).toEqual([triangles, true, true]);
  const normals = areaNormals(mergeTriangles(model).mesh);
  expect(normals.filter((z, at) => at % 3 === 2 && z < 0)).toHaveLength(0);
});

const SIDE = 13;
const POINTS = Array.from({ length: SIDE ** 2 }, (_, at) => [at % SIDE, Math.floor(at / SIDE), 0]);
const CORNERS = POINTS.flatMap(([x, y], at) =>
  Math.max(x, y) < SIDE - 1 ? [0, 1, SIDE, 1, SIDE + 1, SIDE].map((step) => at + step) : [],
);

test('a flat sheet keeps the vertex that its morph lifts, and each vertex its joint', async () => {
  const attributes = { POSITION: 0, JOINTS_0: 3, WEIGHTS_0: 4 };
  const json = {
    ...meshOf({ attributes, indices: 1, targets: [{ POSITION: 2 }] }, { weights: [1] }),
    nodes: [{ mesh: 0, skin: 0 }, { children: [2] }, { translation: [0, 100, 0] }],
    scenes: [{ nodes: [0, 1] }],
    skins: [{ joints: [1, 2] }],
  };
  const source = gltf(json, [
    floats('VEC3', ...POINTS),
    { type: 'SCALAR', array: Uint16Array.from(CORNERS) },
    floats('VEC3', ...POINTS.map(([x, y]) => [0, 0, x === 3 && y === 4 ? 5 : 0])),
    { type: 'VEC4', array: Uint8Array.from(POINTS.flatMap(([x]) => [x > 8 ? 1 : 0, 0, 0, 0])) },
    floats('VEC4', ...POINTS.map(() => [1, 0, 0, 0])),
  ]);
  const { glb, triangles } = await simplifyModel(gpu, {
    model: await open(source),
    asset: assetOf(source),
    faces: 120,
  });
  // The reader poses it by its morph's weight and its joints.
  const [{ positions, indices }] = (await open({ path: 'a.glb', blob: glb })).primitives;
  const posed = Array.from({ length: positions.length / 3 }, (_, at) => [...positions.subarray(3 * at, 3 * at + 3)]);
  expect([triangles <= 120, indices.length]).toEqual([true, 3 * triangles]);
  expect(posed.filter(([, , z]) => z !== 0)).toEqual([[3, 4, 5]]);
  expect(posed.filter(([x, y]) => x > 8 !== y >= 100)).toEqual([]);
});

describe.skipIf(!CORPUS_URL)('real files', () => {
  test.each(['gltf/CesiumMan.glb', 'cad/featuretype.STL'])('%s halves, and opens no crack', async (path) => {
    const source = await open({ path, blob: await (await fetch(`${CORPUS_URL}/data/mesh/${path}`)).blob() });
    const before = describeModel(source);
    const after = describeModel((await simplified(source, before.triangles >> 1)).model);
    expect(after.triangles).toBeLessThanOrEqual(before.triangles >> 1);
    expect(after.mesh.boundaryEdges).toBe(before.mesh.boundaryEdges);
    expect(after.mesh.volume / before.mesh.volume).toBeCloseTo(1, 1);
  });
});
