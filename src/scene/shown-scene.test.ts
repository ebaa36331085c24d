import { expect, test } from 'vitest';
import { DEFAULT_POSE, EMPTY_SCENE, IDENTITY_TRANSFORM } from './document.ts';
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
