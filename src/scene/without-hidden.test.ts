import { expect, test } from 'vitest';
import { EMPTY_SCENE, IDENTITY_TRANSFORM } from './document.ts';
import { withoutHidden } from './without-hidden.ts';

const node = (id, visible) => ({ id, name: id, asset: id, ...IDENTITY_TRANSFORM, visible, wireframe: false });
const note = (id, on) => ({ id, text: id, at: { node: on, point: [1, 2, 3] } });

test('hidden objects go, with what is pinned to them', () => {
  const document = {
    ...EMPTY_SCENE,
    nodes: [node('shown', true), node('hidden', false)],
    notes: [note('stays', 'shown'), note('goes', 'hidden'), note('free', undefined)],
    measurements: [{ id: 'm', points: [note('', 'shown').at, note('', 'hidden').at] }],
  };
  expect(withoutHidden(document)).toMatchObject({
    nodes: [{ id: 'shown' }],
    notes: [{ id: 'stays' }, { id: 'free' }],
    measurements: [],
  });
});
