import { describe, expect, test } from 'vitest';
import { readContainer } from '../../formats/gltf/container.ts';
import { gltf } from '../../formats/gltf/test-gltf.ts';
import { errorsOf } from '../gltf-export/test-export.ts';
import { groupFiles } from '../group-files.ts';
import { describeModel } from '../info.ts';
import { openAsset } from '../open.ts';
import { assetOf, CORPUS, corpusFiles, open } from '../test-files.ts';
import { packPieces, placedTriangles, unpackPieces } from './pieces.ts';
import { runOpenRiggedTask, runWriteTask } from './tasks.ts';

/** Stands in for the GPU's simplifier. It keeps the first 60% of the faces. */
function thinned(model) {
  const { indices } = packPieces(model);
  const kept = indices.subarray(0, 3 * Math.floor(0.2 * indices.length));
  const origins = Uint32Array.from(new Set(kept)).sort();
  const newFromOld = new Map(Array.from(origins, (old, vertex) => [old, vertex]));
  return unpackPieces(model, { indices: kept.map((old) => newFromOld.get(old)), origins });
}

test('a glTF in which nothing can move is left to the plain way', async () => {
  expect(await runOpenRiggedTask(assetOf(gltf()))).toBeUndefined();
});

describe.skipIf(!CORPUS)('a real model', { timeout: 60_000 }, () => {
  test.each(['Fox', 'CesiumMan.glb', 'MorphStressTest.glb'])(
    '%s keeps its nodes and clips in a valid file',
    async (name) => {
      const [asset] = (await groupFiles(await corpusFiles(`data/mesh/gltf/${name}`))).assets;
      const before = await openAsset(asset);
      const model = thinned(await runOpenRiggedTask(asset));
      const [glb, triangles] = [await runWriteTask({ model, rigged: asset }), placedTriangles(model)];
      const file = { path: 'a.glb', blob: glb };
      const after = await open(file);
      expect(describeModel(after).triangles).toBe(triangles);
      expect(triangles).toBeLessThan(describeModel(before).triangles);
      expect([after.rig.clips, after.rig.deformers.length]).toEqual([before.rig.clips, before.rig.deformers.length]);
      const { nodes } = (await readContainer(asset.files.find(({ path }) => path === asset.entry).blob)).json;
      expect((await readContainer(glb)).json.nodes).toEqual(nodes);
      expect(await errorsOf(asset)).toEqual(expect.arrayContaining(await errorsOf(assetOf(file))));
    },
  );
});
