import { validateBytes } from 'gltf-validator';
import { expect, test } from 'vitest';
import { ALONE } from '../../formats/team/team.ts';
import { DEFAULT_MATERIAL } from '../../geometry/looks/material.ts';
import { gather } from '../../geometry/maths/arrays.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { triangleArea } from '../../geometry/meshes/normals.ts';
import { exportMesh } from '../export-mesh.ts';
import { cleanMesh } from '../remesh/clean.ts';
import { box, meshOf, moved, turning } from '../remesh/test-shapes.ts';
import { tessellate } from '../samples/surface.ts';
import { bytesOf, open, trianglesOf } from '../test-files.ts';
import { encodeMap, texturedMaterial } from './baked-material.ts';
import { runWriteTask } from './tasks.ts';
import { unwrap } from './unwrap.ts';

const TURN = 2 * Math.PI;
const SIDE = 256;
const around = (angle, radius, height) => [radius * Math.cos(angle), radius * Math.sin(angle), height];

function boxes(count) {
  const random = seededRandom(1);
  const each = (_, seed) =>
    moved(
      box(
        [0, 0, 0],
        [random(), random(), random()].map((size) => 0.1 + size),
      ),
      turning(seed),
    );
  const apart = Array.from({ length: count }, each).flatMap((one, i) =>
    moved(one, (point) => vec3.add(point, [4 * i, 0, 0])),
  );
  return cleanMesh(meshOf(apart)).mesh;
}

const SHAPES = {
  torus: tessellate((u, v) => around(TURN * u, 1 + 0.4 * Math.cos(TURN * v), 0.4 * Math.sin(TURN * v)), 48, 24),
  'a ramp that winds over itself': tessellate((u, v) => around(3 * TURN * u, 2 - v, 0.6 * u), 150, 6),
  'many boxes': boxes(30),
};

/** The texels whose centres are in a triangle or within about 1.5 of its edges, which a bake gives to it. */
function* texelsNear({ uvs, indices }, first) {
  const corners = [0, 1, 2].map((i) => [SIDE * uvs[2 * indices[first + i]], SIDE * uvs[2 * indices[first + i] + 1], 0]);
  const steps = Math.ceil(Math.max(...corners.map((corner, i) => vec3.distance(corner, corners[(i + 1) % 3]))));
  for (let at = 0; at < (steps + 1) ** 2; at++) {
    const edge = vec3.between(corners[1], corners[2], (at % (steps + 1)) / steps);
    const [x, y] = vec3.between(corners[0], edge, Math.floor(at / (steps + 1)) / steps);
    for (const dx of [-1, 0, 1]) for (const dy of [-1, 0, 1]) yield Math.floor(x + dx) + SIDE * Math.floor(y + dy);
  }
}

const CASES = [...Object.keys(SHAPES).map((name) => [name, 1]), ['torus', 4]];

test.each(CASES)('%s, in %i regions: each triangle has its own texels, at about one scale', async (name, regions) => {
  const atlas = await unwrap(SHAPES[name], SIDE, ALONE, regions);
  const { positions, indices, uvs, area } = atlas;
  expect(gather(positions, 3, indices)).toEqual(gather(SHAPES[name].positions, 3, SHAPES[name].indices));
  expect(uvs.every((value) => value > 0 && value < 1)).toBe(true);
  const flat = new Float32Array(positions.length).map((_, at) => (at % 3 < 2 ? uvs[at - Math.floor(at / 3)] : 0));
  const [owners, scales] = [new Map(), []];
  let [used, clashes] = [0, 0];
  for (let first = 0; first < indices.length; first += 3) {
    const three = [...indices.subarray(first, first + 3)];
    const corners = three.map((vertex) => vec3.at(positions, vertex));
    const size = Math.max(...corners.map((corner, i) => vec3.distance(corner, corners[(i + 1) % 3])));
    used += triangleArea(flat, ...three);
    scales.push(triangleArea(flat, ...three) / triangleArea(positions, ...three));
    for (const texel of texelsNear(atlas, first)) {
      const owner = owners.get(texel) ?? owners.set(texel, { corner: corners[0], size }).get(texel);
      if (vec3.distance(owner.corner, corners[0]) > size + owner.size + (8 * Math.sqrt(area)) / SIDE) clashes++;
    }
  }
  expect(clashes).toBe(0);
  expect(used).toBeGreaterThan(0.35);
  expect(Math.min(...scales) / Math.max(...scales)).toBeGreaterThan(0.25);
});

test('more charts than have room for their margins, and one long one, still lie in the square', async () => {
  for (const mesh of [boxes(400), tessellate((u, v) => [1000 * u, v, 0], 50, 1)]) {
    const { uvs } = await unwrap(mesh, 64);
    expect(uvs.every((value) => value > 0 && value < 1)).toBe(true);
    expect(uvs.reduce((most, value) => Math.max(most, value))).toBeGreaterThan(0.9);
  }
});

test('a speck of two triangles, back to back, gets a place too', async () => {
  const positions = Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 2, 0, 0, 2.01, 0, 0, 2, 0.01, 0);
  const { uvs } = await unwrap({ positions, indices: Uint32Array.of(0, 1, 2, 3, 4, 5, 5, 4, 3) }, 64);
  expect(uvs.filter((value) => value > 0 && value < 1)).toHaveLength(12);
});

test('a baked mesh is a valid GLB of the same triangles, with the maps that vary', async () => {
  const atlas = await unwrap(SHAPES.torus, 64);
  const [varied, black] = [0xffffffff, 0xff000000].map((set) => ({ set, clear: 0x00ffffff }));
  const maps = {
    seen: { color: varied, finish: { set: 0xffffffff, clear: 0xff00 }, glow: black, normal: varied },
  };
  const { material, names } = texturedMaterial(maps, [DEFAULT_MATERIAL]);
  const white = { width: 64, height: 64, pixels: new Uint8Array(4 * 64 ** 2).fill(255) };
  const images = await Promise.all(names.map((name) => encodeMap(maps, name, white, ALONE)));
  const shape = { ...atlas, uvs: [atlas.uvs] };
  const file = { path: 'a.glb', blob: await runWriteTask({ shape, origin: [0, 0, 0], material, images }) };
  expect((await validateBytes(await bytesOf(file))).issues.numErrors).toBe(0);
  const model = await open(file);
  expect(Object.keys(model.materials[0]).filter((key) => key.endsWith('Texture') && model.materials[0][key])).toEqual([
    'baseColorTexture',
    'metallicRoughnessTexture',
    'normalTexture',
  ]);
  expect(trianglesOf(model)).toEqual(
    trianglesOf(await open({ path: 'b.glb', blob: await exportMesh(SHAPES.torus, 'glb') })),
  );
});
