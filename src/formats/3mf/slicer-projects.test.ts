import { expect, test } from 'vitest';
import { seededRandom } from '../../geometry/maths/random.ts';
import { facesIntersect } from '../../geometry/health/crossing.ts';
import { splitBodies } from '../../geometry/meshes/bodies.ts';
import { mergeTriangles } from '../../geometry/meshes/merge-triangles.ts';
import { judge, NO_FAULTS } from '../../ops/remesh/test-judge.ts';
import { describeModel } from '../../ops/info.ts';
import { openAsset } from '../../ops/open.ts';
import { assetOf, open, PNG_START, refusal } from '../../ops/test-files.ts';
import { boxMesh, fixture, model, packed } from './test-package.ts';

const CUBE = [0, 0, 0, 20, 20, 20];
const PEG = [5, 5, -10, 15, 15, 30];
const moved = (x, y = 0, z = 0) => `transform="1 0 0 0 1 0 0 0 1 ${x} ${y} ${z}"`;
const object = (id, boxes, more = '', edit?) => `<object id="${id}" ${more}>${boxMesh(boxes, edit)}</object>`;

/** The volume, once checks that share nothing with the booleans have found the solid sound. */
async function volumeOf(file) {
  let volume = 0;
  for (const body of splitBodies(await open(file))) {
    const { mesh } = mergeTriangles(body.model);
    const faces = Array.from({ length: mesh.indices.length / 3 }, (_, face) => face);
    expect(judge(mesh).faults).toEqual(NO_FAULTS);
    expect(faces.filter((a) => faces.some((b) => a < b && facesIntersect(mesh, a, b)))).toEqual([]);
    volume += judge(mesh).volume;
  }
  return Number(volume.toFixed(2));
}

/** Each part is an object's id, its type and its transform. */
function bambu(meshes, parts, build = '<item objectid="9"/>') {
  const components = parts.map(
    ([id, , more = '']) => `<component p:path="/3D/Objects/a.model" objectid="${id}" ${more}/>`,
  );
  const settings = parts.map(
    ([id, type]) => `<part id="${id}" subtype="${type}"><metadata key="name" value="part ${id}"/></part>`,
  );
  return packed({
    '3D/3dmodel.model': model(
      `<object id="9"><components>${components.join('')}</components></object>${object(1, [CUBE])}`,
      build,
    ),
    '3D/Objects/a.model': model(meshes, ''),
    'Metadata/model_settings.config': `<config><object id="9">${settings.join('')}</object></config>`,
  });
}
const HOLED = [
  [1, 'normal_part'],
  [2, 'negative_part'],
];

/** Each volume is a box and its metadata. */
function prusa(volumes, { build, more = '', shift = 0 } = {}) {
  const settings = volumes.map(([, metadata], i) => {
    const tags = Object.entries(metadata).map(
      ([key, value]) => `<metadata type="volume" key="${key}" value="${String(value)}"/>`,
    );
    return `<volume firstid="${12 * i}" lastid="${12 * i + 11 + shift}">${tags.join('')}</volume>`;
  });
  return packed({
    '3D/3dmodel.model': model(
      object(
        1,
        volumes.map(([box]) => box),
      ) + more,
      build,
    ),
    'Metadata/Slic3r_PE_model.config': `<config><object id="1">${settings.join('')}</object></config>`,
  });
}

test.each([
  ['bambu-negative-part.3mf', 6000],
  ['bambu-modifier.3mf', 8000],
  ['boolean-required.3mf', 1875],
])('%s has the volume %d', async (name, volume) => {
  expect(await volumeOf(await fixture(name))).toBe(volume);
});

test.each(['modifier_part', 'support_blocker', 'support_enforcer'])('a Bambu %s is left out', async (type) => {
  const read = await open(bambu(object(1, [CUBE]) + object(2, [PEG], 'type="other"'), [HOLED[0], [2, type]]));
  expect(describeModel(read)).toMatchObject({ triangles: 12, warnings: [] });
  expect(read.primitives).toHaveLength(1);
});

test.each([
  [{ volume_type: 'NegativeVolume' }, 6000],
  [{ modifier: 1, volume_type: 'NegativeVolume' }, 6000],
  [{ volume_type: 'ParameterModifier' }, 8000],
  [{ volume_type: 'SupportBlocker' }, 8000],
  [{ volume_type: 'SupportEnforcer' }, 8000],
  [{ volume_type: 1 }, 8000],
  [{ modifier: 1 }, 8000],
  [{ volume_type: 'ModelPart' }, 12_000],
])('a PrusaSlicer volume with %j gives %d, before the solid or behind it', async (metadata, volume) => {
  const volumes = [
    [CUBE, { volume_type: 'ModelPart' }],
    [PEG, metadata],
  ];
  expect([await volumeOf(prusa(volumes)), await volumeOf(prusa(volumes.toReversed()))]).toEqual([volume, volume]);
});

test("PrusaSlicer's instances share the cut mesh", async () => {
  const more = '<object id="2"><components><component objectid="1"/></components></object>';
  const build = `<item objectid="1"/><item objectid="2" transform="-1 0 0 0 1 0 0 0 2 -5 0 0"/>`;
  const file = prusa(
    [
      [CUBE, {}],
      [PEG, { volume_type: 'NegativeVolume' }],
    ],
    { build, more },
  );
  expect(await volumeOf(file)).toBe(18_000);
  expect((await open(file)).primitives).toHaveLength(1);
});

test('ranges that do not fit the mesh matter only if they name more than solids', async () => {
  expect(await volumeOf(prusa([[CUBE, {}]], { shift: 5 }))).toBe(8000);
  expect(
    await refusal(
      prusa(
        [
          [CUBE, {}],
          [PEG, { modifier: 1 }],
        ],
        { shift: 5 },
      ),
    ),
  ).toMatch(/does not match its triangles/);
});

test.each([
  ['a support', object(2, [PEG], 'type="support"')],
  ['a solid support', object(2, [PEG], 'type="solidsupport"')],
  [
    "Cura's blocker",
    object(2, [PEG]).replace(
      '<mesh>',
      '<metadatagroup><metadata name="cura:anti_overhang_mesh">True</metadata></metadatagroup>$&',
    ),
  ],
  ["Slic3r's modifier", object(2, [PEG]).replace('</mesh>', '<slic3r:volume ts="0" te="11" modifier="1"/>$&')],
])('%s is left out', async (_, other) => {
  expect(await volumeOf(packed(model(object(1, [CUBE]) + other, '<item objectid="1"/><item objectid="2"/>')))).toBe(
    8000,
  );
});

test('a negative part cuts only its own object', async () => {
  const build = '<item objectid="9"/><item objectid="1"/>';
  expect(await volumeOf(bambu(object(1, [CUBE]) + object(2, [PEG]), HOLED, build))).toBe(14_000);
});

test('one mesh may be both a solid and, mirrored and smaller, a negative part', async () => {
  const parts = [
    [1, 'normal_part'],
    [1, 'negative_part', 'transform="-0.5 0 0 0 0.5 0 0 0 0.5 5 0 0"'],
  ];
  expect(await volumeOf(bambu(object(1, [CUBE]), parts))).toBe(7500);
});

test('a pocket that is flush with a face but for rounding is open', async () => {
  const meshes = object(1, [[-10, -10, -10, 10, 10, 10]]) + object(2, [[-5, -5, -2.55, 5, 5, 2.55]]);
  const read = await open(bambu(meshes, [HOLED[0], [2, 'negative_part', moved(0, 0, 7.449999)]]));
  expect(describeModel(read).mesh).toMatchObject({ watertight: true, components: 1, area: expect.closeTo(2604, 2) });
});

test('random boxes, in one negative part or in several, cut away the cells that they cover', async () => {
  const random = seededRandom(3);
  for (let round = 0; round < 12; round++) {
    const boxes = Array.from({ length: 4 }, () => {
      const low = [0, 0, 0].map(() => Math.floor(18 * random()) - 2);
      return [...low, ...low.map((value) => value + 3 + Math.floor(9 * random()))];
    });
    const isCut = (cell) =>
      boxes.some((box) => cell.every((value, axis) => value >= box[axis] && value < box[axis + 3]));
    const left = Array.from({ length: 8000 }).filter(
      (_, i) => !isCut([i % 20, Math.floor(i / 20) % 20, Math.floor(i / 400)]),
    );
    const several = prusa([[CUBE, {}], ...boxes.map((box) => [box, { volume_type: 'NegativeVolume' }])]);
    for (const file of [several, bambu(object(1, [CUBE]) + object(2, boxes), HOLED)])
      expect(describeModel(await open(file)).mesh.volume).toBeCloseTo(left.length, 2);
  }
});

test('a part that is inside out is cut all the same, and one that is cut away is gone', async () => {
  const flipped = (tag) => tag.replace(/v2(.*)v3/, 'v3$1v2');
  const meshes = object(1, [CUBE], '', flipped) + object(2, [PEG], '', flipped) + object(3, [[6, 6, 22, 8, 8, 24]]);
  const file = bambu(meshes, [...HOLED, [3, 'normal_part']]);
  expect([await volumeOf(file), (await open(file)).placements.length]).toEqual([6000, 1]);
});

test('a cut part keeps its colours and its texture, and the hole takes its colour', async () => {
  const looks = `<colorgroup id="5"><color color="#FF0000"/><color color="#0000FF"/></colorgroup><texture2d id="6" path="/t.png"/>
    <texture2dgroup id="7" texid="6"><tex2coord u="0.25" v="0.25"/></texture2dgroup>`;
  const plain = await open(
    bambu(looks + object(1, [CUBE], 'pid="5" pindex="0"') + object(2, [PEG], 'pid="5" pindex="1"'), HOLED),
  );
  expect(plain.materials.map(({ baseColor }) => baseColor)).toEqual([[1, 0, 0, 1]]);

  const paint = (tag, i) =>
    tag.replace('/>', i < 2 ? ' pid="5" p1="0"/>' : i < 4 ? ' pid="5" p1="1"/>' : ' pid="7" p1="0"/>');
  const shape =
    '<object id="3"><booleanshape objectid="1" operation="difference"><boolean objectid="2"/></booleanshape></object>';
  const text = model(looks + object(1, [CUBE], '', paint) + object(2, [PEG]) + shape, '<item objectid="3"/>');
  const file = packed({ '3D/3dmodel.model': text, 't.png': PNG_START });
  const { primitives, images } = await open(file);
  const { positions, colors } = primitives.find((each) => each.colors);
  for (let vertex = 0; 3 * vertex < positions.length; vertex++)
    expect(colors.subarray(4 * vertex, 4 * vertex + 4).join()).toBe(
      positions[3 * vertex + 2] ? '0,0,255,255' : '255,0,0,255',
    );
  expect(new Set(primitives.find((each) => each.uvs).uvs[0])).toEqual(new Set([0.25, 0.75]));
  expect([primitives.length, images.length, await volumeOf(file)]).toEqual([3, 1, 6000]);
});

test('an open part that must be cut is refused by name, but opens uncut in a stored scene', async () => {
  const meshes = object(1, [CUBE], '', (tag, i) => (i === 5 ? '' : tag)) + object(2, [PEG]);
  const file = bambu(meshes, HOLED);
  expect(await refusal(file)).toMatch(/the part "part 1" is not a closed solid, so negative parts cannot be cut out/);
  const stored = describeModel(await openAsset({ ...assetOf(file), isStored: true }));
  expect(stored).toMatchObject({ triangles: 11, warnings: [expect.stringMatching(/^Its shape may be wrong/)] });
  const apart = await open(bambu(meshes, [HOLED[0], [2, 'negative_part', moved(50)]]));
  expect(describeModel(apart)).toMatchObject({ triangles: 11, warnings: [] });
});

test.each([
  ['', 8000 + 3000],
  ['operation="difference"', 8000 - 2000 - 1000],
  ['operation="intersection"', 1000],
])('a boolean shape with %j applies its operands in turn', async (operation, volume) => {
  const shape = `<object id="3"><bo:booleanshape objectid="1" ${operation} ${moved(100)}>
    <bo:boolean objectid="2" ${moved(100)}/><bo:boolean objectid="2" ${moved(105)}/></bo:booleanshape></object>`;
  const text = model(object(1, [CUBE]) + object(2, [PEG]) + shape, '<item objectid="3"/>');
  expect(await volumeOf(packed(text))).toBe(volume);
});

test('a required extension that is not read is refused by name, in any part', async () => {
  const requires = 'xmlns:q="http://schemas.microsoft.com/3dmanufacturing/beamlattice/2017/02" requiredextensions=" q"';
  const inner = model(object(1, [CUBE]), undefined, requires);
  const outer = model('', '<item objectid="1" p:path="/3D/b.model"/>');
  for (const file of [packed(inner), packed({ '3D/3dmodel.model': outer, '3D/b.model': inner })]) {
    expect(await refusal(file)).toBe(
      'a.3mf: it requires the 3MF extension "beamlattice/2017/02", which Tessera does not read',
    );
    expect((await openAsset({ ...assetOf(file), isStored: true })).placements).toHaveLength(1);
  }
});

test('round holes that cross, and miss each other only by a rounding, leave a watertight solid', async () => {
  const sides = 64;
  const ring = (z) =>
    Array.from(
      { length: sides },
      (_, i) =>
        `<vertex x="${5 * Math.cos((2 * Math.PI * i) / sides)}" y="${5 * Math.sin((2 * Math.PI * i) / sides)}" z="${z}"/>`,
    );
  const faces = Array.from({ length: sides }, (_, i) => {
    const next = (i + 1) % sides;
    const ends =
      i > 0 && next > 0
        ? [
            [0, next, i],
            [sides, sides + i, sides + next],
          ]
        : [];
    return [[i, next, sides + next], [i, sides + next, sides + i], ...ends];
  });
  const triangles = faces.flat().map(([a, b, c]) => `<triangle v1="${a}" v2="${b}" v3="${c}"/>`);
  const rod = `<object id="2"><mesh>${[...ring(-20), ...ring(20), ...triangles].join('')}</mesh></object>`;
  const turns = ['1 0 0 0 1 0 0 0 1', '1.00001 0 0 0 0 1 0 -1 0', '0 0 -1.00001 0 1.000002 0 1 0 0'];
  const rods = turns.map((turn) => [2, 'negative_part', `transform="${turn} 110 110 10"`]);
  const { mesh } = describeModel(
    await open(bambu(object(1, [CUBE]) + rod, [[1, 'normal_part', moved(100, 100)], ...rods])),
  );
  // Three cylinders through a cube, less what they share (Steinmetz).
  const holes = 3 * 20 * Math.PI * 5 ** 2 - 8 * Math.SQRT2 * 5 ** 3;
  expect(mesh.watertight).toBe(true);
  expect((8000 - mesh.volume) / holes).toBeCloseTo(1, 2);
});
