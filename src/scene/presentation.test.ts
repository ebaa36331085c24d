import { expect, test } from 'vitest';
import { DEFAULT_POSE, DOCUMENT_VERSION, EMPTY_SCENE, IDENTITY_TRANSFORM, type SceneDocument } from './document.ts';
import { updatePresentation } from './edits.ts';
import { moveSurroundings } from './move-surroundings.ts';
import { presented, tourOf } from './presentation.ts';
import { shownScene } from './shown-scene.ts';

const node = (id: string, visible: boolean) => ({
  id,
  name: id,
  asset: 'a',
  ...IDENTITY_TRANSFORM,
  visible,
  wireframe: false,
});
const DOCUMENT: SceneDocument = {
  ...EMPTY_SCENE,
  version: DOCUMENT_VERSION,
  assets: {},
  camera: DEFAULT_POSE,
  nodes: [node('shown', true), node('hidden', false)],
  savedViews: [
    { id: 'photo', name: 'Photo', camera: DEFAULT_POSE, node: 'shown' },
    { id: 'own', name: 'Own', camera: DEFAULT_POSE },
  ],
  notes: [
    { id: 'secret', at: { node: 'hidden', point: [0, 0, 0] }, text: 'Secret' },
    { id: 'note', at: { point: [1, 0, 0] }, text: 'Here' },
  ],
  measurements: [{ id: 'length', points: [{ point: [0, 0, 0] }, { point: [1, 0, 0] }] }],
};
const stopsOf = (scene: SceneDocument) => tourOf({ scene }, DEFAULT_POSE);

test("the tour is the author's own views and shown notes, or else their list, and names nothing hidden when it is sent", () => {
  expect(stopsOf(DOCUMENT)).toMatchObject([{ id: 'own' }, { id: 'note', camera: { target: [1, 0, 0] } }]);
  const listed = { ...DOCUMENT, presentation: { tour: ['note', 'secret', 'deleted', 'photo', 'note'] } };
  expect(stopsOf(listed).map(({ id }) => id)).toEqual(['note', 'photo']);
  expect(JSON.stringify(shownScene(listed))).not.toMatch(/secret|deleted/i);
});

test('measurements that the author turns off are left out', () => {
  expect(presented(DOCUMENT).measurements).toHaveLength(1);
  expect(presented({ ...DOCUMENT, presentation: { measurements: false } }).measurements).toEqual([]);
});

test('the start view, the limits and the cameras of notes follow a scaling of the world', () => {
  const presentation = { start: DEFAULT_POSE, eyeHeight: 1.5, limits: { farthest: 10, turnDegrees: 40 } };
  const scene = { ...DOCUMENT, presentation, notes: [{ ...DOCUMENT.notes[1], camera: DEFAULT_POSE }] };
  expect(moveSurroundings({ factor: 2, pivot: [0, 0, 0] })(scene)).toMatchObject({
    presentation: { start: { position: [6, 4, 8] }, eyeHeight: 3, limits: { farthest: 20, turnDegrees: 40 } },
    notes: [{ camera: { position: [6, 4, 8] } }],
  });
});

test('limits that contradict each other are refused', () => {
  expect(() => updatePresentation({ limits: { nearest: 2, farthest: 1 } })(DOCUMENT)).toThrow(/nearest is beyond/);
});
