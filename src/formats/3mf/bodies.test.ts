import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { exportObjects } from '../../ops/export-objects.ts';
import { mergeBodies } from '../../ops/health/bodies.ts';
import { describeModel } from '../../ops/info.ts';
import { bytesOf, open } from '../../ops/test-files.ts';
import { boxMesh, fixture, model, packed } from './test-package.ts';

const TWO_SOUND = { components: 2, nonManifoldEdges: 0, boundaryEdges: 0, watertight: true };
const objectOf = (read, name, transform = mat4.IDENTITY) => ({ name, model: read, transform, streams: [] });

async function exported(objects, format = '3mf') {
  const file = { path: `a.${format}`, blob: await exportObjects(objects, format) };
  const text = format === '3mf' ? strFromU8(unzipSync(await bytesOf(file))['3D/3dmodel.model']) : '';
  return { read: await open(file), text };
}

const namesOf = ({ parts, placements }) => placements.map(({ part }) => parts[part].name);

test('two bodies that touch are both sound, also after an export', async () => {
  const source = await open(await fixture('two-touching-bodies.3mf'));
  const { read, text } = await exported([objectOf(source, 'file.3mf')]);
  for (const each of [source, read]) {
    expect(describeModel(each).mesh).toMatchObject(TWO_SOUND);
    expect(describeModel(each).mesh.volume).toBeCloseTo(describeModel(source).mesh.volume);
    expect(mergeBodies(each).faceStarts).toEqual([0, 12, 24]);
    expect(namesOf(each)).toEqual(['base', 'cap']);
  }
  expect(text.match(/<item /g)).toHaveLength(2);
});

test('objects that touch are written as bodies of their own names', async () => {
  const cube = await open(await fixture('inch-cube.3mf'));
  const { read: stl } = await exported([objectOf(cube, 'cube')], 'stl');
  for (const source of [cube, stl]) {
    const { read } = await exported([
      objectOf(source, 'a <"&\0>'),
      objectOf(source, 'Tür', mat4.translation([1, 0, 0])),
    ]);
    expect(describeModel(read).mesh).toMatchObject({ ...TWO_SOUND, volume: expect.closeTo(2) });
    expect(namesOf(read)).toEqual(['a <"& >', 'Tür']);
  }
});

test('the parts of an assembly stay one item, with their colours, their faults and the credit', async () => {
  const resources = `<colorgroup id="4"><color color="#FF0000"/></colorgroup>
    <object id="1" name="red" pid="4" pindex="0">${boxMesh([[0, 0, 0, 1, 1, 1]])}</object>
    <object id="2" name="open">${boxMesh([[0, 0, 1, 1, 1, 2]], (tag, i) => (i === 2 ? '' : tag))}</object>
    <object id="3" name="both"><components><component objectid="1"/><component objectid="2"/></components></object>`;
  const credit = '<metadata name="Designer">A &amp; B</metadata><resources>';
  const source = await open(packed(model(resources, '<item objectid="3"/>').replace('<resources>', credit)));
  const { read, text } = await exported([objectOf(source, 'file.3mf')]);
  expect(text.match(/<item /g)).toHaveLength(1);
  expect(read.placements.map(({ part }) => [read.parts[read.parts[part].parent].name, read.parts[part].name])).toEqual([
    ['both', 'red'],
    ['both', 'open'],
  ]);
  expect(read.materials.map(({ baseColor }) => baseColor)).toEqual(source.materials.map(({ baseColor }) => baseColor));
  expect(read.provenance.credits).toEqual([{ author: 'A & B' }]);
  expect(describeModel(read).mesh).toMatchObject({ boundaryEdges: 3, nonManifoldEdges: 0, components: 2 });
});
