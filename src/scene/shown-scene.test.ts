import { expect, test } from 'vitest';
import { translation } from '../geometry/maths/mat4.ts';
import { assemblyOf } from '../geometry/models/test-assembly.ts';
import { DEFAULT_POSE, EMPTY_SCENE, IDENTITY_TRANSFORM } from './document.ts';
import { poseOf } from './imported-views.ts';
import { shownScene } from './shown-scene.ts';

const node = (id, visible, more) => ({
  id,
  name: id,
  asset: id,
  ...IDENTITY_TRANSFORM,
  visible,
  wireframe: false,
  ...more,
});
const view = (id, on) => ({ id, name: id, node: on, camera: DEFAULT_POSE });

test('no group, view, light or section that is out of sight is named', () => {
  const shown = shownScene({
    ...EMPTY_SCENE,
    nodes: [
      node('secret', false, { group: 'secretgroup' }),
      node('source', false),
      node('result', true, { group: 'inner', recipe: { operation: 'shrink', source: 'source', parameters: {} } }),
    ],
    groups: [{ id: 'outer' }, { id: 'inner', group: 'outer' }, { id: 'secretgroup', group: 'outer' }],
    savedViews: [view('secretview', 'secret'), view('ofsource', 'source'), view('free')],
    lights: [
      { id: 'secretlight', visible: false },
      { id: 'sun', visible: true },
    ],
    sections: [
      { id: 'secretsection', enabled: false },
      { id: 'cut', enabled: true },
    ],
  });
  expect(JSON.stringify(shown)).not.toContain('secret');
  const ids = ['nodes', 'groups', 'savedViews', 'lights', 'sections'].flatMap((list) =>
    shown[list].map(({ id }) => id),
  );
  expect(ids).toEqual(['result', 'outer', 'inner', 'ofsource', 'free', 'sun', 'cut']);
});

test("the view from a hidden part's camera is left out, and those from the object's other cameras stay", () => {
  const lenses = [{ fieldOfViewRadians: 1 }, { orthographicHeight: 2 }];
  const cameras = [0, 1, 2, 3].map((part) => ({
    part,
    modelFromView: translation([part, 0, -5]),
    lens: lenses[part >> 1],
  }));
  const model = { ...assemblyOf(cameras.map(({ part }) => [`part ${part}`, -1, part])), cameras };
  const box = { min: [0, 0, 0], max: [4, 1, 1] };
  const scene = {
    ...EMPTY_SCENE,
    nodes: [node('room', true, { parts: { 0: { hidden: true }, 3: { deleted: true } } })],
    savedViews: cameras.map((camera) => ({ ...view(`view${camera.part}`, 'room'), camera: poseOf(camera, box) })),
  };
  expect(shownScene(scene, { loaded: () => model }).savedViews.map(({ id }) => id)).toEqual(['view1', 'view2']);
});
