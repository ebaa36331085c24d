import { expect, test } from 'vitest';
import { exportObjects } from '../export-objects.ts';
import { describeModel } from '../info.ts';
import { IDENTITY } from '../../geometry/maths/mat4.ts';
import { assemblyOf } from '../../geometry/models/test-assembly.ts';
import { assetOf, fileOf, open, outlineOf, trianglesOf } from '../test-files.ts';
import { runRestructureTask } from './task.ts';

/** A quad of two materials whose halves share no vertex, only positions, and a triangle apart from it. */
const source = () =>
  open(
    fileOf(
      'a.obj',
      'mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 5 0 0\nv 6 0 0\nv 5 1 0\nvt 0 0\nvt 0.5 0.25\nvt 1 1\n',
      'o scan\nusemtl red\nf 5/1 6/2 7/3\nf 1/3 2/2 3/1\nusemtl blue\nf 1/2 3/3 4/1\no pin\nusemtl red\nf 5/2 7/1 6/3\n',
    ),
    fileOf('a.mtl', 'newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1'),
  );

/** Each triangle with its material and its texture coordinates. */
function facesOf(model) {
  const corners = trianglesOf(model);
  const looks = model.placements.flatMap(({ primitive }) => {
    const { indices, uvs, material } = model.primitives[primitive];
    const uvOf = (vertex) => uvs[0].slice(2 * vertex, 2 * vertex + 2);
    return Array.from({ length: indices.length / 3 }, (_, i) => [
      model.materials[material].name,
      ...Array.from(indices.subarray(3 * i, 3 * i + 3), uvOf),
    ]);
  });
  return corners.map((each, i) => `${each.join()} ${looks[i].join()}`).sort();
}

async function run(task) {
  const { glb, ...outcome } = await runRestructureTask({ asset: assetOf(fileOf('a.obj', 'v 0 0 0')), ...task });
  return { ...outcome, back: await open({ path: 'a.glb', blob: glb }) };
}

test('a split gives connected pieces, the largest first, with their materials and UVs, and hidden parts stay hidden', async () => {
  const model = await source();
  const { back, edits, made } = await run({ operation: 'split', model, edits: { parts: { 1: { hidden: true } } } });
  expect(outlineOf(back)).toBe('scan 3 (scan 1 2, scan 2 1), pin 1');
  expect([edits.parts, made]).toEqual([{ 3: { hidden: true } }, [1, 2]]);
  expect(facesOf(back)).toEqual(facesOf(model));
  await expect(run({ operation: 'split', model, only: [1] })).rejects.toThrow('a.obj: there is nothing to split');
});

test('a join gives one part with a primitive for each material, where its parts were moved to', async () => {
  const model = await source();
  const { back } = await run({ operation: 'join', model, only: [1, 0] });
  expect([outlineOf(back), back.primitives.length]).toEqual(['scan 4', 2]);
  expect(facesOf(back)).toEqual(facesOf(model));
  const move = { position: [0, 0, 4], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };
  const moved = await run({ operation: 'join', model, edits: { parts: { 1: { move } } } });
  expect(describeModel(moved.back).bounds.max[2]).toBe(4);
  await expect(run({ operation: 'join', model, only: [1] })).rejects.toThrow('at least two parts');
});

test('solids that are joined and split again become the bodies of one item in a 3MF', async () => {
  const model = assemblyOf([
    ['set', -1],
    ['a', 0, 0],
    ['b', 0, 5],
  ]);
  const joined = await run({ operation: 'join', model });
  expect(outlineOf(joined.back)).toBe('set 8');
  const { back } = await run({ operation: 'split', model: joined.back });
  const blob = await exportObjects([{ name: 'print', model: back, streams: [], transform: IDENTITY }], '3mf');
  expect(outlineOf(await open({ path: 'a.3mf', blob }))).toBe('print 8 (set 1 4, set 2 4)');
});
