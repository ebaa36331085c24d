import fc from 'fast-check';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { splitBodies } from '../../geometry/meshes/bodies.ts';
import { describeModel } from '../../ops/info.ts';
import { openAsset } from '../../ops/open.ts';
import { assetOf, CORPUS, corpusFiles, fileOf, open, outlineOf, refusal, trianglesOf } from '../../ops/test-files.ts';
import { partBounds } from '../../geometry/models/part-sizes.ts';
import { igesFile, igesSheet, sheetAt, stepBall } from './test-cad.ts';

const near = (values: number[], digits = 3) => values.map((value) => expect.closeTo(value, digits));
const namesOf = (model) => splitBodies(model).map(({ body }) => body?.name);
const sizeOf = ({ min, max }) => max.map((value, axis) => value - min[axis]);

test('a STEP solid is smooth and watertight, with its name, colour and real size', async () => {
  const model = await open(fileOf('part.dat', stepBall({ prefix: 'CENTI' })));
  expect(model).toMatchObject({ upAxis: '+z', millimetresPerUnit: 1, warnings: [] });
  expect(namesOf(model)).toEqual(['ball']);
  expect(model.materials.map(({ baseColor }) => baseColor)).toEqual([near([1, 0.214, 0, 1])]);
  const { mesh } = describeModel(model);
  expect(mesh.watertight).toBe(true);
  expect(mesh.volume / ((4 / 3) * Math.PI * 50 ** 3)).toBeCloseTo(1, 2);
  for (const corner of trianglesOf(model).flat()) expect(Math.hypot(...corner)).toBeCloseTo(50, 4);
});

test.each([1, 0.1])('the triangles keep a tolerance of %d mm, and are not much finer', async (tolerance) => {
  const model = await openAsset({
    ...assetOf(fileOf('a.step', stepBall({ prefix: 'CENTI' }))),
    options: { tolerance },
  });
  const sags = trianglesOf(model).map(
    ([a, b, c]) => 50 - Math.hypot(...a.map((_, axis) => (a[axis] + b[axis] + c[axis]) / 3)),
  );
  const deepest = sags.reduce((most, sag) => Math.max(most, sag));
  expect(deepest).toBeLessThan(tolerance);
  expect(deepest).toBeGreaterThan(tolerance / 4);
  expect([model.tolerance, describeModel(model).mesh.watertight]).toEqual([tolerance, true]);
});

test('the uses of a part are bodies that share one primitive', async () => {
  const model = await open(fileOf('a.stp', stepBall({ places: [0, 10, 5_000_000] })));
  expect(namesOf(model)).toEqual(['ball', 'ball', 'ball']);
  expect(model.primitives).toHaveLength(1);
  expect(model.parts.map(({ parent }) => parent)).toEqual([-1, 0, 0, 0]);
  const middles = splitBodies(model).map((each) => describeModel(each.model).bounds.max[0] - 5);
  expect(middles.map((x) => Math.round(x / 10) * 10 + 0)).toEqual([0, 10, 5_000_000]);
  expect(describeModel(model).mesh.watertight).toBe(true);
});

test('subassemblies keep their depth and their names, and a solid its place', async () => {
  const model = await open(
    fileOf('a.stp', stepBall({ places: [0, 20], within: ['R\\X2\\00E4\\X0\\der', "Bob''s; #5", 'car'] })),
  );
  expect(model.parts.map(({ name, parent }) => `${name} in ${parent}`)).toEqual([
    'car in -1',
    "Bob's; #5 in 0",
    'Räder in 1',
    'row in 2',
    'ball in 3',
    'ball in 3',
  ]);
  expect(sizeOf(describeModel(model).bounds)[0]).toBeCloseTo(30, 0);
});

test.each([
  ['UTF-8 with a mark', Buffer.from(`\ufeff${stepBall({ name: 'Kügel' })}`)],
  ['UTF-16', Buffer.from(`\ufeff${stepBall({ name: 'Kügel' })}`, 'utf16le')],
  ['Windows-1252 and CRLF', Buffer.from(stepBall({ name: 'Kügel' }).replaceAll('\n', '\r\n'), 'latin1')],
  ["STEP's own escapes", Buffer.from(stepBall({ name: 'K\\X2\\00FC\\X0\\gel' }))],
])('a name in %s', async (_, bytes) => expect(namesOf(await open(fileOf('a', bytes)))).toEqual(['Kügel']));

test('an IGES surface in inches', async () => {
  const model = await open(fileOf('sheet.txt', igesSheet()));
  expect(describeModel(model).bounds).toEqual({ min: near([0, 0, 0]), max: near([50.8, 25.4, 0]) });
  expect(model.materials[model.primitives[0].material].baseColor).toEqual([1, 0, 0, 1]);
  expect(namesOf(model)[0]).toMatch(/^sheet/);
});

const held = (...rows) => ({ rows, isDependent: true });

test('the subfigures and groups of an IGES file are its tree, and copies share their mesh', async () => {
  const file = igesFile([
    { ...sheetAt(0), isDependent: true },
    held('110,0.,0.,0.,1.,1.,1.'),
    held('308,0,7Hleaf;,1', '2,1,3'),
    held('408,5,0.,0.,1.,1.'),
    held('408,5,0.,0.,2.,1.'),
    held('308,1,5Hhinge,2,7,9'),
    { rows: ['408,11,0.,0.,0.,1.'] },
    held('408,11,0.,0.,10.,1.'),
    { ...sheetAt(0), isDependent: true },
    { ...held('406,1,4Hdoor'), form: 15 },
    { rows: ['402,2,15,17,0,1,19'], form: 7 },
  ]);
  const model = await open(fileOf('a.igs', file));
  expect([outlineOf(model), model.warnings]).toEqual([
    'hinge 4 (leaf;,1 2, leaf;,1 2), door 6 (hinge 4 (leaf;,1 2, leaf;,1 2), sheet 2)',
    [],
  ]);
  const heights = model.placements.map(({ part }) => partBounds(model, part).min[2] / 25.4);
  expect(heights).toEqual(near([1, 2, 11, 12, 0]));
  expect(model.placements[0].primitive).toBe(model.placements[4].primitive);
});

test("an IGES instance has its scale, its matrix and that matrix's own, and gives its colour to faces without one", async () => {
  const file = igesFile([
    { ...sheetAt(0), color: 0, isDependent: true },
    { ...sheetAt(1), isDependent: true },
    held('308,0', '4Hpair', '2,1,3'),
    held('124,1.,0.,0.,1.D1,0.,1.,0.,0.,0.,0.,1.,0.'),
    { ...held('124,0.,-1.,0.,0.,1.,0.,0.,0.,0.,0.,1.,5.'), matrix: 7 },
    { rows: ['314,0.,0.,100.'] },
    { rows: ['408,5,1.,0.,0.,2.'], matrix: 9, color: -11 },
  ]);
  const model = await open(fileOf('a.igs', file));
  const inches = (corner) => near(corner.map((value) => 25.4 * value));
  expect(describeModel(model).bounds).toEqual({ min: inches([8, 1, 5]), max: inches([10, 5, 7]) });
  expect([outlineOf(model), model.warnings]).toEqual(['pair 4', []]);
  expect(model.materials.map(({ baseColor }) => baseColor)).toEqual([
    [0, 0, 1, 1],
    [1, 0, 0, 1],
  ]);
});

test('in any nesting of subfigures and groups, each face of an IGES file is in the part that holds it', async () => {
  const trees = fc.letrec((tie) => ({
    member: fc.oneof({ maxDepth: 3 }, fc.constantFrom('face', 'face', 'curve'), tie('holder'), tie('holder')),
    holder: fc.record({ isGroup: fc.boolean(), members: fc.array(tie('member'), { minLength: 1, maxLength: 3 }) }),
  }));
  const check = async (roots) => {
    const [entities, expected] = [[], {}];
    let holders = 0;
    const add = (entity) => 2 * entities.push(entity) - 1;
    const write = (member, holder) => {
      const isDependent = holder !== undefined;
      if (member === 'curve') return add({ ...held('110,0.,0.,0.,1.,1.,1.'), isDependent });
      if (member === 'face') {
        (expected[holder ?? ''] ??= []).push(entities.length);
        return add({ ...sheetAt(entities.length), isDependent });
      }
      const label = `h${++holders}`;
      const list = [member.members.length, ...member.members.map((each) => write(each, label))].join();
      if (member.isGroup) return add({ rows: ['402', list], form: 7, label, isDependent });
      return add({ rows: [`408,${add(held(`308,0,${label.length}H${label},${list}`))},0.,0.,0.,1.`], isDependent });
    };
    for (const root of roots) write(root);
    fc.pre(Object.keys(expected).some(Boolean));
    const model = await open(fileOf('a.igs', igesFile(entities)));
    const holderOf = (part) =>
      part < 0
        ? ''
        : model.parts[part].name.startsWith('h')
          ? model.parts[part].name
          : holderOf(model.parts[part].parent);
    const found = model.placements.map((placement) => [
      holderOf(placement.part),
      [...new Set(trianglesOf({ ...model, placements: [placement] }).map(([[, , z]]) => Math.round(z / 25.4) + 0))],
    ]);
    const lines = (pairs) => pairs.flatMap(([name, heights]) => heights.map((z) => `${name} ${z}`)).sort();
    expect([lines(found), model.warnings]).toEqual([lines(Object.entries(expected)), []]);
  };
  const roots = fc
    .tuple(fc.array(trees.member, { maxLength: 2 }), trees.holder)
    .map(([others, last]) => [...others, last]);
  await fc.assert(fc.asyncProperty(roots, check), { seed: 1, numRuns: 40 });
});

const withUses = (uses: number[][]) =>
  stepBall().replace(
    '#1=',
    `${uses.map(([a, b], i) => `#${900 + i}=NEXT_ASSEMBLY_USAGE_OCCURRENCE('','','',#${a},#${b},$);`).join('\n')}$&`,
  );

test.each([
  ['a.step', stepBall().slice(0, 900), /cut off/],
  ['a.step', 'hello', /not a STEP file/],
  ['a.step', stepBall().replace('#15=', '#915='), /damaged/],
  ['a.step', stepBall().replace("'AUTOMOTIVE_DESIGN'", "'IFC4'"), /an IFC.*GLB/],
  ['a.step', withUses([[42, 42]]), /hold themselves/],
  ['a.step', withUses(Array.from({ length: 80 }, (_, i) => [i >> 1, (i >> 1) + 1])), /placed parts, and the limit/],
  ['a.igs', igesSheet().slice(0, 500), /cut off/],
  [
    'a.igs',
    igesFile([held('308,0,1Ha,1,3'), held('408,1,0.,0.,0.,1.'), { rows: ['408,1,0.,0.,0.,1.'] }]),
    /hold themselves/,
  ],
  ['a.igs', igesFile([{ rows: ['128,99999999,1,1,1'] }]), /entity 1 counts more values/],
  ['a.igs', 'hello', /not an IGES file/],
])('%s is refused: %#', async (name, text, reason) => expect(await refusal(fileOf(name, text))).toMatch(reason));

test('in a zip, a CAD file gives way to a mesh, which is most often the same part', async () => {
  const step = { 'a.step': Buffer.from(stepBall()) };
  expect(namesOf(await open(fileOf('a.zip', zipSync(step))))).toEqual(['ball']);
  const both = zipSync({ ...step, 'a.obj': Buffer.from('v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n') });
  expect(describeModel(await open(fileOf('a.zip', both)))).toMatchObject({
    triangles: 1,
    warnings: [expect.stringMatching(/^a.step: it is left out/)],
  });
});

describe.skipIf(!CORPUS)('real files', () => {
  const real = async (name: string) => open(...(await corpusFiles(`data/exchange/${name}`)));

  test('an assembly', async () => {
    const model = await real('as1-oc-214.stp');
    const counts = {};
    for (const name of namesOf(model)) counts[name] = (counts[name] ?? 0) + 1;
    expect(counts).toEqual({ plate: 1, 'l-bracket': 2, rod: 1, bolt: 6, nut: 8 });
    expect(model.primitives).toHaveLength(5);
    const [{ name, children }] = describeModel(model).tree;
    expect([name, ...children.map((child) => `${child.name} ${child.children.length}`)]).toEqual([
      'as1',
      'rod-assembly 3',
      'l-bracket-assembly 4',
      'plate 0',
      'l-bracket-assembly 4',
    ]);
    expect(
      children[1].children.map((child) => [child.name, ...child.children.map((each) => each.name)].join()),
    ).toEqual([...Array(3).fill('nut-bolt-assembly,bolt,nut'), 'l-bracket']);
    const { bounds, mesh, warnings } = describeModel(model);
    expect([sizeOf(bounds), mesh.watertight, warnings]).toEqual([near([200, 150, 84]), true, []]);
  });

  test.each([
    ['cube-in.step', 1000],
    ['Cube 10x10.igs', 10],
  ])('%s', async (name, side) => {
    const { bounds, mesh } = describeModel(await real(name));
    expect([sizeOf(bounds), mesh.watertight]).toEqual([near([side, side, side]), true]);
  });
});
