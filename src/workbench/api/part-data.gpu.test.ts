import { unzipSync } from 'fflate';
import { afterEach, expect, test } from 'vitest';
import { stepBall } from '../../formats/cad/test-cad.ts';
import { describeModel } from '../../ops/info.ts';
import { openAsset } from '../../ops/open.ts';
import { anchorInWorld } from '../../scene/anchors.ts';
import { updateNode } from '../../scene/edits.ts';
import { boxObj, splatSheetPly } from '../test-files.ts';
import { Workbench } from '../workbench.ts';
import { startForSuite } from './test-start.ts';
import { scriptingApi } from './tessera.ts';

const workbench = new Workbench();
const tessera = scriptingApi(workbench);

const file = (path, ...parts) => ({ path, blob: new Blob(parts) });
/** A unit box about x whose faces count back from its last vertex, so that several can follow each other. */
const boxAt = (x) =>
  boxObj([1, 1, 1], [x, 0, 0]).replace(/^f .*/gm, (face) => face.replace(/\d/g, (n) => String(n - 9)));
/** Parts: 0 rack, 1 SECRET, 2 left, 3 pair, which is two boxes. */
const rack = () => file('rack.obj', `o rack\ng SECRET\n${boxAt(0)}g left\n${boxAt(2)}g pair\n${boxAt(4)}${boxAt(6)}`);
const lifted = { position: [0, 3, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };
const edit = (id, patch) => workbench.history.edit('Edit', updateNode(id, patch));
const namesIn = (id) =>
  workbench.runtime.models.loaded(tessera.nodes().find((node) => node.id === id).asset).parts.map(({ name }) => name);
const infoOf = async (blob) =>
  describeModel(await openAsset({ name: blob.name, entry: blob.name, files: [{ path: blob.name, blob }] }));

startForSuite(workbench);

afterEach(async () => {
  await tessera.idle();
  workbench.history.reset();
  await tessera.idle();
  expect(workbench.session.getState().alerts).toEqual([]);
});

test('a shared copy has the moves, colours and notes of what is shown, and nothing of a hidden part', async () => {
  const [node] = await tessera.open([rack()]);
  tessera.addNote({ node, part: 1, point: [0, 0, 0] }, 'SECRET note');
  tessera.addNote({ node, part: 2, point: [2, 0, 0] }, 'Worn');
  const ruler = tessera.addMeasurement([2, 3].map((part) => ({ node, part, point: [4 * part - 6, 0, 0] })));
  const material = { baseColor: [1, 0, 0] };
  edit(node, { parts: { 1: { hidden: true }, 2: { move: lifted, material } }, explode: 1 });
  expect(tessera.measurement(ruler)).toEqual({ distance: 5 });
  edit(node, { explode: undefined });

  const textOf = async (project) =>
    Object.values(unzipSync(new Uint8Array(await project.arrayBuffer())))
      .map((bytes) => new TextDecoder().decode(bytes))
      .join();
  expect(await textOf(await tessera.shareProject({ includeHidden: true }))).toContain('g SECRET');
  const project = await tessera.shareProject();
  expect(await textOf(project)).not.toContain('SECRET');

  workbench.history.reset();
  await tessera.open([project]);
  const [{ id, parts }] = tessera.nodes();
  expect([namesIn(id), parts]).toEqual([['rack', 'left', 'pair'], { 1: { move: lifted, material } }]);
  expect(workbench.scene.notes.map(({ at }) => anchorInWorld(workbench.runtime, at))).toEqual([[2, 3, 0]]);
  expect(tessera.measurement(workbench.scene.measurements[0].id)).toEqual({ distance: 5 });
});

test('exporting and measuring take what is shown, or the parts that are named', async () => {
  const [node] = await tessera.open([rack()]);
  edit(node, { parts: { 1: { hidden: true }, 2: { move: lifted } } });
  expect(await tessera.measure(node)).toMatchObject({ size: [5, 4, 1], triangles: 36, volume: expect.closeTo(3) });
  expect(await tessera.measure(node, { parts: [1] })).toMatchObject({ size: [1, 1, 1], area: 6 });
  expect((await infoOf(await tessera.export(node, 'glb'))).tree[0].children.map(({ name }) => name)).toEqual([
    'left',
    'pair',
  ]);
  const { bounds } = await infoOf(await tessera.export(node, 'obj', { parts: [2] }));
  expect(bounds).toEqual({ min: [1.5, 2.5, -0.5], max: [2.5, 3.5, 0.5] });
  await expect(tessera.export(node, 'stl', { parts: [9] })).rejects.toThrow('no part 9');
});

test('a simplified copy has only what was shown, in its tree', async () => {
  const [node] = await tessera.open([rack()]);
  edit(node, { parts: { 1: { hidden: true } } });
  const result = await tessera.simplify(node, { faces: 100 });
  expect([result.triangles, namesIn(result.node)]).toEqual([36, ['rack', 'left', 'pair']]);
});

test('an object is stood up and fitted by the parts that are shown, as they are assembled', async () => {
  const [node] = await tessera.open([rack(), file('box.obj', boxObj([2, 2, 2]))]);
  const sunk = { ...lifted, position: [0, -3, 0] };
  const placed = async (explode) => {
    edit(node, { parts: { 1: { deleted: true, move: sunk }, 2: { move: lifted } }, explode });
    tessera.transform(node, { position: [0, 9, 0], scale: [1, 1, 1] });
    await tessera.dropToGround([node]);
    const dropped = tessera.nodes()[0].position;
    await tessera.standOn([node], [0, 1, 0]);
    const stood = tessera.nodes()[0].position;
    tessera.fitToScene(node);
    return [dropped, stood, tessera.nodes()[0].scale];
  };
  const expected = [
    [0, 0.5, 0],
    [-4, 1.5, 0],
    [0.4, 0.4, 0.4],
  ].map((vector) => vector.map((value) => expect.closeTo(value)));
  expect([await placed(undefined), await placed(2)]).toEqual([expected, expected]);
});

test('the result of some parts is compared with those parts', async () => {
  const [node] = await tessera.open([rack()]);
  const result = await tessera.simplify(node, { faces: 100, parts: [2] });
  const { correlation } = await tessera.agreement(result.node, { resolution: 16 });
  expect(Math.min(...correlation)).toBeCloseTo(1);
});

test('splats of a hidden part do not come back through a merge or a shrink', async () => {
  const sheets = await tessera.open(['a.ply', 'b.ply'].map((path) => ({ path, blob: splatSheetPly(4) })));
  const [both] = await tessera.open([await tessera.export(sheets, 'glb')]);
  tessera.setPartsVisible(both, [tessera.parts(both).at(-1).id], false);
  await expect(tessera.mergeSplats({ nodes: [sheets[0], both] })).rejects.toThrow('its parts have been edited');
  await expect(tessera.shrink(both, { keep: 0.5, steps: 0 })).rejects.toThrow('its parts have been edited');
});

test('the pose on screen is taken, except by a glTF and when it is not wanted', async () => {
  const base64 = btoa(
    String.fromCharCode(...new Uint8Array(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 8, 0, 0).buffer)),
  );
  const accessors = [
    [0, 3, 'VEC3'],
    [36, 2, 'SCALAR'],
    [44, 2, 'VEC3'],
  ].map(([byteOffset, count, type]) => ({ bufferView: 0, componentType: 5126, byteOffset, count, type }));
  const slider = {
    asset: { version: '2.0' },
    buffers: [{ byteLength: 68, uri: `data:;base64,${base64}` }],
    bufferViews: [{ buffer: 0, byteLength: 68 }],
    accessors,
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    nodes: [{ mesh: 0 }],
    animations: [
      { samplers: [{ input: 1, output: 2 }], channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }] },
    ],
  };
  const [node] = await tessera.open([file('slider.gltf', JSON.stringify(slider))]);
  tessera.setTime(0.5);
  const startOf = async (...given) => (await infoOf(await tessera.export(node, ...given))).bounds.min[0];
  expect([await startOf('obj'), await startOf('obj', { posed: false })]).toEqual([4, 0]);
  expect([await startOf('glb'), await startOf('glb', { posed: true })]).toEqual([0, 4]);
  expect((await tessera.measure(node)).bounds.min[0]).toBe(4);
  tessera.setTime();
});

test('a split and a join are each one undo step', async () => {
  const [node] = await tessera.open([rack()]);
  edit(node, { parts: { 1: { hidden: true } } });
  const split = await tessera.splitParts(node);
  expect(split.parts.map((part) => namesIn(split.node)[part])).toEqual(['pair 1', 'pair 2']);
  const joined = await tessera.joinParts(split.node, { parts: [2, 5] });
  expect(namesIn(joined.node)).toEqual(['rack', 'SECRET', 'left', 'pair', 'pair 1']);
  expect(await tessera.measure(joined.node, { parts: joined.parts })).toMatchObject({ size: [5, 1, 1], triangles: 24 });
  expect((await tessera.measure(joined.node)).triangles).toBe(36);
  tessera.undo();
  tessera.undo();
  expect(tessera.nodes()).toMatchObject([{ id: node, visible: true }]);
});

test('a tolerance is one undo step that keeps the edits of parts, and a saved or shared scene keeps it', async () => {
  const [node] = await tessera.open([file('balls.step', stepBall({ places: [0, 20] }))]);
  edit(node, { parts: { 2: { move: lifted } } });
  const [{ info: before }] = tessera.nodes();
  await tessera.setTolerance(node, 0.5);
  const [{ info, parts }] = tessera.nodes();
  expect([info.tolerance, parts]).toEqual([0.5, { 2: { move: lifted } }]);
  expect(info.triangles).toBeLessThan(before.triangles / 4);
  await expect(tessera.setTolerance(node, 0)).rejects.toThrow('balls.step: the tolerance must be from');
  const projects = [await tessera.saveProject(), await tessera.shareProject()];
  tessera.undo();
  await tessera.idle();
  expect(tessera.nodes()[0].info).toEqual(before);
  for (const project of projects) {
    workbench.history.reset();
    await tessera.open([project]);
    expect(tessera.nodes()).toMatchObject([{ parts, info: { triangles: info.triangles } }]);
    expect(namesIn(tessera.nodes()[0].id).slice(1)).toEqual(['ball', 'ball']);
  }
});
