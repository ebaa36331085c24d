import loadManifold from 'manifold-3d';
import manifoldUrl from 'manifold-3d/manifold.wasm?url';
import { describe, expect, test } from 'vitest';
import { mergeTriangles } from '../../geometry/merge-triangles.ts';
import * as vec3 from '../../geometry/vec3.ts';
import { exportMesh } from '../../ops/export-mesh.ts';
import { describeMesh } from '../../ops/info.ts';
import { openAsset } from '../../ops/open.ts';
import { cleanMesh } from '../../ops/remesh/clean.ts';
import { finishMesh } from '../../ops/remesh/finish.ts';
import { prepareSource } from '../../ops/remesh/prepare.ts';
import { judge, merged, NO_FAULTS } from '../../ops/remesh/test-judge.ts';
import { TriangleTree } from '../../ops/remesh/triangle-tree.ts';
import { CORPUS_URL, testGpu } from '../gpu/test-gpu.ts';
import { remesh } from './remesh.ts';

/** VITE_REMESH_RESOLUTION=256 also checks the bounds that only hold from there on. */
const resolution = Number(import.meta.env.VITE_REMESH_RESOLUTION ?? 64);

/** Closed, with no part thinner than a voxel at 256. */
const EXACT = ['scans/nefertiti.obj', 'scans/igea.ply', 'cad/fandisk.obj', 'cad/rocker-arm.obj', 'cad/plate_holes.STL'];
const BUNNY = 'scans/stanford-bunny.obj';
const OTHERS = [
  'cad/ADIS16480.STL',
  'cad/featuretype.STL',
  ...['bathtub', 'bed', 'beetle', 'cow', 'suzanne', 'teapot'].map((name) => `soup/${name}.obj`),
  'ai/hunyuan3d-2.glb',
  'ai/hunyuan3d-2.1-case1.glb',
];

const read = async (name, blob) =>
  mergeTriangles(await openAsset({ name, entry: name, files: [{ path: name, blob }] })).mesh;

/** The share of some thousands of triangles whose centres are within `distance` of the other mesh. */
function shareWithin({ positions, indices }, other, distance) {
  const tree = new TriangleTree(other);
  let [near, all] = [0, 0];
  for (let i = 0; i < indices.length; i += 3 * Math.ceil(indices.length / 30_000), all++) {
    const sum = [0, 1, 2].map((corner) => vec3.at(positions, indices[i + corner])).reduce(vec3.add);
    if (tree.distance(...vec3.scale(sum, 1 / 3), distance) < distance) near++;
  }
  return near / all;
}

/** Points along the edges at which a closed mesh folds by more than 45 degrees. */
function creasePoints({ positions, indices }) {
  const normals = new Map();
  const points = [];
  for (let i = 0; i < indices.length; i++) {
    const [a, b, c] = [0, 1, 2].map((by) => indices[i - (i % 3) + ((i + by) % 3)]);
    const [start, end, apex] = [a, b, c].map((vertex) => vec3.at(positions, vertex));
    const edge = vec3.subtract(end, start);
    const normal = vec3.normalize(vec3.cross(edge, vec3.subtract(apex, start)));
    const other = normals.set(`${a} ${b}`, normal).get(`${b} ${a}`);
    if (other && vec3.dot(normal, other) < Math.SQRT1_2)
      points.push(...[0, 0.25, 0.5, 0.75].map((along) => vec3.add(start, vec3.scale(edge, along))));
  }
  return points;
}

describe.skipIf(!CORPUS_URL)(`real meshes at ${resolution}`, async () => {
  const gpu = await testGpu({ portable: true });
  const manifold = await loadManifold({ locateFile: () => manifoldUrl });
  manifold.setup();

  /** Judged as exported to STL, which shares no vertices. */
  async function run(path, mode, faces) {
    const source = await read(path.split('/')[1], await (await fetch(`${CORPUS_URL}/data/mesh/${path}`)).blob());
    const remeshed = await remesh(gpu, prepareSource(source, mode), { resolution, mode });
    const mesh = await read('result.stl', await exportMesh(await finishMesh(remeshed, faces), 'stl'));
    const verdict = judge(mesh);
    expect(verdict.faults).toEqual(NO_FAULTS);
    const { positions, indices } = merged(mesh);
    const solid = new manifold.Manifold(
      new manifold.Mesh({ numProp: 3, vertProperties: positions, triVerts: indices }),
    );
    expect(solid.status()).toBe('NoError');
    expect(solid.volume() / verdict.volume).toBeCloseTo(1, 3);
    solid.delete();
    expect(verdict.volume).toBeGreaterThan(0);
    if (mode === 'solid' && !faces) expect(verdict.parts.at(-1), 'a cavity').toBeGreaterThan(0);
    return { ...verdict, source, mesh, voxelSize: remeshed.voxelSize };
  }

  test.each(EXACT)('%s keeps its shape', async (path) => {
    const { source, mesh, voxelSize, volume, genus, parts } = await run(path, 'solid');
    const before = judge(cleanMesh(source).mesh);
    expect(Math.abs(volume / before.volume - 1)).toBeLessThan(0.005);
    expect(shareWithin(mesh, source, voxelSize / 2)).toBeGreaterThan(0.99);
    expect(shareWithin(source, mesh, voxelSize)).toBeGreaterThan(0.99);
    if (resolution >= 256) expect([parts.length, genus]).toEqual([1, before.genus]);
  });

  test("fandisk's creases stay within a quarter of a voxel", async () => {
    const { source, mesh, voxelSize } = await run('cad/fandisk.obj', 'solid');
    const tree = new TriangleTree(mesh);
    const distances = creasePoints(source).map((point) => tree.distance(...point) / voxelSize);
    expect(distances.length).toBeGreaterThan(2000);
    expect(distances.filter((distance) => distance > 0.25)).toEqual([]);
  });

  test('the open bunny becomes one full solid', async () => {
    const { source, parts, genus, volume } = await run(BUNNY, 'solid');
    expect([parts.length, genus]).toEqual([1, 0]);
    // The holes are small, so even the open mesh's signed volume is near the truth. A hollow skin has a fifth of it.
    expect(Math.abs(volume / describeMesh(source).mesh.volume - 1)).toBeLessThan(0.1);
  });

  test.each(OTHERS)('%s becomes a solid', (path) => run(path, 'solid'));

  test.each(['cad/featuretype.STL', 'soup/bathtub.obj', 'soup/beetle.obj'])('%s becomes a shell', (path) =>
    run(path, 'shell'),
  );

  test.each([
    ['soup/bed.obj', 'solid'],
    ['soup/teapot.obj', 'shell'],
  ])('%s as a %s stays whole at 2,000 triangles', async (path, mode) => {
    const { mesh } = await run(path, mode, 2000);
    expect(mesh.indices.length / 3).toBeLessThanOrEqual(2000);
    expect(mesh.indices.length / 3).toBeGreaterThan(1800);
  });
});
