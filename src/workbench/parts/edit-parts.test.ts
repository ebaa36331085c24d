import { describe, expect, test } from 'vitest';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as quat from '../../geometry/maths/quat.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import { arrangedModel } from '../../geometry/models/arrange.ts';
import { assemblyOf } from '../../geometry/models/test-assembly.ts';
import { addSection } from '../../items/sections/actions.ts';
import { assetInfoOf } from '../../runtime/asset-info.ts';
import { nodeInfo } from '../../runtime/node-bounds.ts';
import { anchorIsShown } from '../../scene/anchors.ts';
import { IDENTITY_TRANSFORM } from '../../scene/document.ts';
import { addNode } from '../../scene/edits.ts';
import { matrixOf } from '../../scene/item-transforms.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { listRows } from '../../ui/tree/rows.ts';
import { partsApi } from '../api/parts.ts';
import { Workbench } from '../workbench.ts';
import { showAll } from './edit-parts.ts';

const ROWS = [
  ['car', -1],
  ['front', 0],
  ['left wheel', 1, -6],
  ['right wheel', 1, -3],
  ['back', 0],
  ['axle', 4, 4],
  ['body', 0, 9],
] as const;
const [CAR, FRONT, LEFT, RIGHT, BACK, AXLE, BODY] = ROWS.keys();

/** It needs no GPU, since the runtime is never started. */
function openCar(transform = {}) {
  const [workbench, model] = [new Workbench(), assemblyOf(ROWS)];
  workbench.runtime.models.adopt('car', { model, info: assetInfoOf(model, 0, []) });
  const node = { id: 'n', name: 'car.glb', asset: 'car', ...IDENTITY_TRANSFORM, visible: true, wireframe: false };
  workbench.history.edit('Open', addNode({ ...node, ...transform }));
  const api = partsApi(workbench);
  const shown = () => api.parts('n').flatMap(({ id, visible }) => (visible ? id : []));
  return { workbench, model, api, shown, node: () => workbench.scene.nodes[0] };
}

describe('hiding', () => {
  test("takes the descendants along, and leaves them out of the object's box and count", () => {
    const { workbench, api, shown, node } = openCar();
    api.setPartsVisible('n', [FRONT, LEFT], false);
    expect(shown()).toEqual([CAR, BACK, AXLE, BODY]);
    expect(nodeInfo(workbench.runtime, node())).toMatchObject({
      triangles: 8,
      bounds: { min: [3, -1, -1], max: [10, 1, 1] },
    });
    api.setPartsVisible('n', [FRONT], true);
    expect(node()).not.toHaveProperty('parts');
  });

  test('showing a part of a hidden one shows nothing else', () => {
    const { api, shown } = openCar();
    api.setPartsVisible('n', [CAR], false);
    api.setPartsVisible('n', [RIGHT], true);
    expect(shown()).toEqual([CAR, FRONT, RIGHT]);
  });

  test('isolating is one step, and showing all brings back all but what was deleted', () => {
    const { workbench, api, shown } = openCar();
    api.deleteParts('n', [BODY]);
    api.setPartsVisible('n', [LEFT], false);
    api.isolateParts('n', [FRONT]);
    expect(shown()).toEqual([CAR, FRONT, LEFT, RIGHT]);
    workbench.history.undo();
    expect(shown()).toEqual([CAR, FRONT, RIGHT, BACK, AXLE]);
    showAll(workbench);
    expect(shown()).toEqual([CAR, FRONT, LEFT, RIGHT, BACK, AXLE]);
    api.resetParts('n');
    expect(shown()).toHaveLength(ROWS.length);
  });
});

test.each([1, 2, 3, 4])('a part moves in the world as asked, whatever moved above it (seed %i)', (seed) => {
  const random = seededRandom(seed);
  const vector = () => [random() - 0.5, random() - 0.5, random() - 0.5];
  const turn = () => quat.fromAxisAngle(vector(), 6 * random());
  const motion = () => ({ pivot: vector(), shift: vector(), turn: turn(), factor: 0.5 + random() });
  const { api, model, node } = openCar({ position: vector(), rotation: turn(), scale: [seed % 2 ? -2 : 2, 2, 2] });
  const placings = () =>
    arrangedModel(model, node()).placements.map((each) =>
      mat4.multiply(worldFromModel(node()), each.modelFromPrimitive),
    );
  api.setExplode('n', random());
  for (const part of [FRONT, LEFT, CAR]) api.moveParts('n', [part], motion());
  const [before, asked] = [placings(), motion()];
  api.moveParts('n', [LEFT], asked);
  const expected = before.map((matrix, at) => (at === 0 ? mat4.multiply(matrixOf(asked), matrix) : matrix));
  expect(placings().flat()).toEqual(expected.flat().map((value) => expect.closeTo(value, 9)));
});

test('a colour for a whole part replaces those of its descendants, and keeps their other factors', () => {
  const { api } = openCar();
  api.setPartMaterial('n', [LEFT], { baseColor: [1, 0, 0], metallic: 1 });
  api.setPartMaterial('n', [FRONT], { baseColor: [0, 0, 1] });
  expect([LEFT, RIGHT, BODY].map((id) => api.parts('n')[id].material)).toEqual([
    { baseColor: [0, 0, 1], metallic: 1 },
    { baseColor: [0, 0, 1] },
    undefined,
  ]);
});

test('each part gets a colour of its own in one step, and keeps its other factors', () => {
  const { workbench, api } = openCar();
  api.setPartMaterial('n', [LEFT], { metallic: 1 });
  api.colorParts('n');
  const materials = [LEFT, RIGHT, AXLE, BODY].map((id) => api.parts('n')[id].material);
  expect([new Set(materials.map(({ baseColor }) => String(baseColor))).size, materials[0].metallic]).toEqual([4, 1]);
  workbench.history.undo();
  expect([LEFT, BODY].map((id) => api.parts('n')[id].material)).toEqual([{ metallic: 1 }, undefined]);
});

test('bad ids, bad values and a lock are refused, and change nothing', () => {
  const { workbench, api } = openCar({ locked: true });
  const before = workbench.scene;
  expect(() => api.setPartsVisible('n', [7], false)).toThrow('There is no part 7');
  expect(() => api.setPartMaterial('n', [LEFT], { metallic: 2 })).toThrow(/car\.glb.*metallic/);
  expect(() => api.setExplode('n', NaN)).toThrow('explode');
  expect(() => api.moveParts('n', [LEFT], { shift: [1, 0, 0] })).toThrow('is locked');
  expect(() => api.deleteParts('n', [LEFT])).toThrow('is locked');
  expect(workbench.scene).toBe(before);
});

test('the list opens an object into its parts, leaves out deleted ones, and finds names at any depth', () => {
  const { workbench, api } = openCar();
  const keys = (view) => listRows(workbench.runtime, { opened: {}, query: '', ...view }).map(({ key }) => key);
  expect(keys()).toEqual(['n']);
  expect(keys({ opened: { n: true } })).toEqual(['n', 'n/0', 'n/1', 'n/4', 'n/6']);
  expect(keys({ query: 'wheel' })).toEqual(['n', 'n/0', 'n/1', 'n/2', 'n/3']);
  api.deleteParts('n', [FRONT]);
  expect(keys({ opened: { n: true, 'n/4': true } })).toEqual(['n', 'n/0', 'n/4', 'n/5', 'n/6']);
  expect(keys({ query: 'wheel' })).toEqual([]);
});

test('a new section plane halves the selected parts', () => {
  const { workbench, api } = openCar();
  api.selectParts('n', [FRONT]);
  addSection(workbench);
  expect(workbench.scene.sections[0].point).toEqual([-4.5, 0, 0]);
});

test('a note that names no part is hidden with the part that it lies on', () => {
  const { workbench, api } = openCar();
  const shownNotes = () => [-5, 9].map((x) => anchorIsShown(workbench.runtime, { node: 'n', point: [x, 1, 1] }));
  expect(shownNotes()).toEqual([true, true]);
  api.setPartsVisible('n', [FRONT], false);
  expect(shownNotes()).toEqual([false, true]);
});
