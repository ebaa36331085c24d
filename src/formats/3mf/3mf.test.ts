import { strFromU8, strToU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { exportMesh } from '../../ops/export-mesh.ts';
import { bytesOf, open, PNG_START, refusal, trianglesOf } from '../../ops/test-files.ts';
import { CHUNK_BYTES } from '../bytes/read.ts';
import { model, packed } from './test-package.ts';

const VERTICES =
  '<vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/></vertices>';
const triangle = (more = '') => `<triangle v1="0" v2="1" v3="2" ${more}/>`;
const object = (triangles = triangle(), more = '') =>
  `<object id="1" ${more}><mesh>${VERTICES}<triangles>${triangles}</triangles></mesh></object>`;

test('components in other parts are placed, in the coordinates and unit of the root', async () => {
  const root = model(
    '<object id="5"><components><component objectid="1" p:path="/3D/a%20&amp;%20b.model" transform="0 1 0 -1 0 0 0 0 1 0 0 3"/></components></object>',
    '<item objectid="5"/><item objectid="5" transform="1 0 0 0 1 0 0 0 1 100 0 0"/>',
    'unit="centimeter"',
  );
  const read = await open(
    packed(
      {
        '_rels/.rels': '<Relationships><Relationship Type="x/3dmodel" Target="/Models/ROOT.model"/></Relationships>',
        'Models/root.model': root,
        '3D/a & b.model': model(object(), '', 'unit="meter"'),
      },
      'wrong.bin',
    ),
  );
  expect(read).toMatchObject({ upAxis: '+z', millimetresPerUnit: 10, warnings: [], primitives: { length: 1 } });
  expect(trianglesOf(read).map((corners) => corners.join(' '))).toEqual([
    '0,0,3 0,100,3 -100,0,3',
    '100,0,3 100,100,3 0,0,3',
  ]);
});

test('colours come from objects, triangles and corners, and textures through layers', async () => {
  const resources = `<basematerials id="2"><base name="a > b" displaycolor='#FF0000'/></basematerials>
    <m:colorgroup id="3"><m:color color="#00FF00FF"/><!-- <m:color color="#111111"/> --><m:color color="#0000ff"/></m:colorgroup>
    <m:texture2d id="4" path="/3D/Textures/t.png" tilestyleu="mirror" tilestylev="clamp"/>
    <m:texture2dgroup id="5" texid="4"><m:tex2coord u="0" v="0"/><m:tex2coord u="1" v="0.25"/></m:texture2dgroup>
    <m:multiproperties id="6" pids="2 5"><m:multi pindices="0 1"/><m:multi pindices="0"/></m:multiproperties>`;
  const triangles = triangle() + triangle('pid="3" p1="0" p2="1"') + triangle('pid="6" p1="0" p2="1" p3="1"');
  const text = model(resources + object(triangles + triangle('pid="9" p1="0"'), 'pid="2" pindex="0"'));
  const { primitives, materials } = await open(packed({ '3D/3dmodel.model': text, '3D/Textures/t.png': PNG_START }));
  const [red, green, blue] = ['255,0,0,255', '0,255,0,255', '0,0,255,255'];
  expect(primitives[0].colors.join()).toBe([red, red, red, green, blue, green].join());
  expect([...primitives[1].uvs[0]]).toEqual([1, 0.75, 0, 1, 0, 1]);
  expect(materials[1].baseColorTexture.wrap).toEqual(['mirror-repeat', 'clamp-to-edge']);
  expect(materials[2].name).toBe('Default');
  const plain = await open(packed(model(resources + object(triangle(), 'pid="2" pindex="0"'))));
  expect(plain.materials[0].baseColor).toEqual([1, 0, 0, 1]);
});

test('a tag may straddle two chunks anywhere', async () => {
  const text = model(`<!--a-->${object()}`);
  for (const cut of [1, 2, 3, 7, 9, 12, 20].map((offset) => text.indexOf('<!--') + offset)) {
    const padded = strToU8(' '.repeat(CHUNK_BYTES - cut) + text);
    expect(trianglesOf(await open(packed({ '3D/3dmodel.model': [padded, { level: 0 }] })))).toHaveLength(1);
  }
});

const doubling = (id) =>
  `<object id="${id}"><components>${`<component objectid="${id - 1}"/>`.repeat(2)}</components></object>`;

test.each([
  [model(object()).slice(0, -30), /is cut off/],
  [model(object('<triangle v1="0" v2="1" v3="7"/>')), /index is out of range: 7/],
  [model(object('<triangle v1="0" v2="-1" v3="2"/>')), /v2 must be a whole number/],
  [model(object(), '<item objectid="2"/>'), /object 2, which it does not define/],
  [model(object(), '<item objectid="1" path="/3D/b.model"/>'), /part "\/3D\/b.model" is missing/],
  [model(object(), '<item objectid="1" transform="1 2"/>'), /twelve numbers/],
  [model('<object id="1"><components><component objectid="1"/></components></object>'), /contain themselves/],
  [
    model(object() + Array.from({ length: 40 }, (_, i) => doubling(i + 2)).join(''), '<item objectid="41"/>'),
    /limit is/,
  ],
])('bad model %# is refused', async (text, reason) => {
  expect(await refusal(packed(text))).toMatch(reason);
});

test('what is written shares its vertices, has no degenerate triangle, and names its unit', async () => {
  const corners = [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0];
  const mesh = { positions: new Float32Array(corners), indices: new Uint32Array([0, 1, 2, 3, 4, 5, 1, 3, 4]) };
  const blob = await exportMesh(mesh, '3mf', { millimetresPerUnit: 25.4 });
  const files = unzipSync(await bytesOf({ blob }));
  expect(Object.keys(files)).toEqual(['[Content_Types].xml', '_rels/.rels', '3D/3dmodel.model']);
  const text = strFromU8(files['3D/3dmodel.model']);
  expect([/<vertex /g, /<triangle /g, /unit="inch"/g].map((tag) => text.match(tag).length)).toEqual([4, 2, 1]);
});

test('slips that leave the tags readable are passed over', async () => {
  const text = `\n${model(object(triangle(), 'name="nuts & bolts &amp; more"'))}\0`;
  expect((await open(packed(text))).parts[0].name).toBe('nuts & bolts & more');
});

test('a model may be in UTF-16', async () => {
  const text = `\ufeff${model(object(triangle(), 'name="Tür"'))}`;
  const read = await open(packed({ '3D/3dmodel.model': Buffer.from(text, 'utf16le') }));
  expect(read.parts[0].name).toBe('Tür');
});
