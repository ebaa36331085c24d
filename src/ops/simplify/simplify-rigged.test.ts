import { describe, expect, test } from 'vitest';
import { readContainer } from '../../formats/gltf/container.ts';
import { floats, gltf, meshOf } from '../../formats/gltf/test-gltf.ts';
import { errorsOf } from '../gltf-export/test-export.ts';
import { groupFiles } from '../group-files.ts';
import { describeModel } from '../info.ts';
import { openAsset } from '../open.ts';
import { assetOf, CORPUS, corpusFiles, open } from '../test-files.ts';
import { simplifyRigged } from './simplify-rigged.ts';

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
  const { glb, triangles } = await simplifyRigged(assetOf(source), 120);
  // The reader poses it by its morph's weight and its joints.
  const [{ positions, indices }] = (await open({ path: 'a.glb', blob: glb })).primitives;
  const posed = Array.from({ length: positions.length / 3 }, (_, at) => [...positions.subarray(3 * at, 3 * at + 3)]);
  expect([triangles <= 120, indices.length]).toEqual([true, 3 * triangles]);
  expect(posed.filter(([, , z]) => z !== 0)).toEqual([[3, 4, 5]]);
  expect(posed.filter(([x, y]) => x > 8 !== y >= 100)).toEqual([]);
});

test('a glTF in which nothing can move is left to the plain way', async () => {
  expect(await simplifyRigged(assetOf(gltf()), 4)).toBeUndefined();
});

describe.skipIf(!CORPUS)('a real model', { timeout: 60_000 }, () => {
  test.each(['Fox', 'CesiumMan.glb', 'MorphStressTest.glb'])(
    '%s keeps its nodes and clips in a valid file',
    async (name) => {
      const [asset] = (await groupFiles(await corpusFiles(`data/mesh/gltf/${name}`))).assets;
      const before = await openAsset(asset);
      const { glb, triangles } = await simplifyRigged(asset, Math.floor(0.6 * describeModel(before).triangles));
      const file = { path: 'a.glb', blob: glb };
      const after = await open(file);
      expect(describeModel(after).triangles).toBe(triangles);
      expect(triangles).toBeLessThan(0.9 * describeModel(before).triangles);
      expect([after.rig.clips, after.rig.deformers.length]).toEqual([before.rig.clips, before.rig.deformers.length]);
      const { nodes } = (await readContainer(asset.files.find(({ path }) => path === asset.entry).blob)).json;
      expect((await readContainer(glb)).json.nodes).toEqual(nodes);
      expect(await errorsOf(asset)).toEqual(expect.arrayContaining(await errorsOf(assetOf(file))));
    },
  );
});
