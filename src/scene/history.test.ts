import { beforeEach, expect, test } from 'vitest';
import * as quat from '../geometry/maths/quat.ts';
import { seededRandom } from '../geometry/maths/random.ts';
import { IDENTITY_TRANSFORM } from './document.ts';
import { addNode, removeItems, together, updateNode, updateView } from './edits.ts';
import { MAX_UNDO_STEPS, SceneHistory } from './history.ts';

const history = new SceneHistory();
const { edit, endGesture, redo, undo } = history;
const currentScene = () => history.getState().scene;

const node = (id) => ({ id, name: `${id}.stl`, asset: 'a', ...IDENTITY_TRANSFORM, visible: true, wireframe: false });
const moveTo = (x, gesture) => edit('Move', updateNode('n', { position: [x, 0, 0] }), { gesture });
const labels = () => history.getState().past.map(({ label }) => label);

beforeEach(() => history.reset());

test.each([1, 2, 3])('500 random edits undo to the first scene and redo to the last (seed %i)', (seed) => {
  const random = seededRandom(seed);
  const vector = () => [random() + 0.1, random() + 0.1, random() + 0.1];
  const states = [JSON.stringify(currentScene())];
  for (let step = 0; step < 500; step++) {
    const { nodes } = currentScene();
    const { id, visible } = nodes[Math.floor(random() * nodes.length)] ?? {};
    const changes = [
      () => addNode(node(`n${step}`)),
      () => updateView({ exposure: random() }),
      () => updateNode(id, { position: vector(), rotation: quat.fromAxisAngle(vector(), random()), scale: vector() }),
      () => updateNode(id, { name: `Name ${step}` }),
      () => together(addNode(node(`n${step}`)), updateNode(id, { visible: !visible })),
      () => removeItems([id]),
    ];
    edit(`Edit ${step}`, changes[Math.floor(random() * (id ? changes.length : 2))]());
    states.push(JSON.stringify(currentScene()));
  }
  expect(new Set(states).size).toBeGreaterThan(450);
  for (const state of states.toReversed().slice(1)) {
    expect(undo()).toBe(true);
    expect(JSON.stringify(currentScene())).toBe(state);
  }
  expect(undo()).toBe(false);
  for (const state of states.slice(1)) {
    expect(redo()).toBe(true);
    expect(JSON.stringify(currentScene())).toBe(state);
  }
  expect(redo()).toBe(false);
});

test('a drag is one step, and the next drag another', () => {
  edit('Add', addNode(node('n')));
  for (const x of [1, 2, 3]) moveTo(x, 'drag');
  endGesture();
  for (const x of [4, 5]) moveTo(x, 'drag');
  expect(labels()).toEqual(['Add', 'Move', 'Move']);
  undo();
  expect(currentScene().nodes[0].position).toEqual([3, 0, 0]);
});

test('a drag that goes on after an undo does not join the step before it', () => {
  edit('Add', addNode(node('n')));
  moveTo(1, 'drag');
  undo();
  moveTo(2, 'drag');
  expect(labels()).toEqual(['Add', 'Move']);
  expect(redo()).toBe(false);
});

test('an edit that changes nothing is no step, and leaves redo alone', () => {
  edit('Add', addNode(node('n')));
  moveTo(1);
  undo();
  moveTo(0);
  edit('View', updateView({ splatScale: 1 }));
  edit('Delete', removeItems([]));
  expect(labels()).toEqual(['Add']);
  expect(redo()).toBe(true);
});

test.each([
  [updateNode('n', { position: [NaN, 0, 0] }), /n\.stl: position\.0/],
  [updateNode('n', { scale: [1, 0, 1] }), /scale\.1: must not be zero/],
  [updateNode('n', { rotation: [0, 0, 0, 0] }), /unit quaternion/],
  [updateView({ maxShDegree: 4 }), /maxShDegree/],
  [addNode(node('n')), /taken/],
  [together(updateNode('n', { visible: false }), removeItems(['gone'])), /no object with the id "gone"/],
])('a refused edit leaves the scene and the history as they were (%#)', (change, message) => {
  edit('Add', addNode(node('n')));
  const before = history.getState();
  expect(() => edit('Bad', change)).toThrow(message);
  expect(history.getState()).toBe(before);
});

test('the oldest steps give way', () => {
  edit('Add', addNode(node('n')));
  for (let x = 1; x <= MAX_UNDO_STEPS + 5; x++) moveTo(x);
  while (undo());
  expect(currentScene().nodes[0].position).toEqual([5, 0, 0]);
});
