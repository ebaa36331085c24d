import { expect, test } from 'vitest';
import * as quat from '../geometry/maths/quat.ts';
import { measure } from '../items/measurements/measure.ts';
import { anchorAt, anchorInWorld } from './anchors.ts';
import { EMPTY_SCENE, IDENTITY_TRANSFORM } from './document.ts';
import { addItems, removeItems, removeWithContents, together, updateNode } from './edits.ts';
import { dissolve, duplication, groupTogether, reparent } from './grouping.ts';
import { moveTogether } from './item-transforms.ts';
import { itemById, nameOf } from './items.ts';
import { MAX_GROUP_DEPTH, outlineOf } from './outline.ts';

const node = (id) => ({ id, name: id, asset: 'file', ...IDENTITY_TRANSFORM, visible: true, wireframe: false });
const sceneAfter = (...changes) => together(...changes)({ ...EMPTY_SCENE, nodes: ['a', 'b', 'c', 'd'].map(node) });
const group = (id, ...members) => groupTogether(members, id, id);
const outline = (scene) =>
  outlineOf(scene)
    .map(({ item, within }) => '.'.repeat(within.length) + nameOf(item))
    .join(' ');
const near = (values) => values.map((value) => expect.closeTo(value, 9));

test.each([
  ['a g .b .d c', [group('g', 'd', 'b')]],
  ['a g .h ..b .d c', [group('g', 'b', 'd'), group('h', 'b')]],
  ['a h .g ..b .c d', [group('g', 'b'), group('h', 'g', 'b', 'c')]],
  ['a g .b .d c', [group('g', 'b', 'd'), group('h', 'b'), dissolve('h')]],
  ['g .b .d .a c', [group('g', 'b', 'd'), reparent(['a'], { group: 'g' })]],
  ['a c g .b .d', [group('g', 'b', 'd'), reparent(['c'], { before: 'g' })]],
  ['a c d b g', [group('g', 'b'), reparent(['b'], {})]],
  ['a c', [group('g', 'b', 'd'), removeWithContents(['g'])]],
])('the list reads "%s"', (expected, changes) => {
  expect(outline(sceneAfter(...changes))).toBe(expected);
});

test('a group cannot go inside itself, nor nest without end', () => {
  expect(() => sceneAfter(group('g', 'a'), group('h', 'a'), reparent(['g'], { group: 'h' }))).toThrow('inside itself');
  const nest = (depth) => sceneAfter(...Array.from({ length: depth }, (_, level) => group(`g${level}`, 'a')));
  expect(outline(nest(MAX_GROUP_DEPTH))).toContain(`${'.'.repeat(MAX_GROUP_DEPTH)}a`);
  expect(() => nest(MAX_GROUP_DEPTH + 1)).toThrow('at most 32 deep');
});

test('groups that hold one another, or name a missing one, are each listed once', () => {
  const groups = Array.from({ length: 5000 }, (_, i) => ({ id: `g${i}`, name: 'g', group: `g${(i + 1) % 5000}` }));
  const rows = outlineOf({
    ...EMPTY_SCENE,
    groups,
    nodes: [
      { ...node('a'), group: 'g7' },
      { ...node('b'), group: 'gone' },
    ],
  });
  expect([rows.length, new Set(rows.map(({ id }) => id)).size]).toEqual([5002, 5002]);
});

test('a copy of a group has members of its own, which are not locked', () => {
  const scene = sceneAfter(group('g', 'a', 'b'), group('h', 'b'), updateNode('a', { locked: true }));
  const copied = duplication(scene, ['g', 'b']).change(scene);
  expect(outline(copied)).toBe('g .a .h ..b c d g copy .a .h ..b');
  expect(copied.nodes.filter(({ locked }) => locked)).toHaveLength(1);
});

test('a locked object is neither moved nor deleted, even with its group', () => {
  const locked = [group('g', 'a', 'b'), updateNode('a', { locked: true })];
  expect(() => sceneAfter(...locked, updateNode('a', { position: [1, 0, 0] }))).toThrow('a is locked');
  expect(() => sceneAfter(...locked, removeWithContents(['g']))).toThrow('a is locked');
  expect(sceneAfter(...locked, updateNode('a', { visible: false })).nodes[0].visible).toBe(false);
});

test('a measurement follows its objects, goes with them, and stays put when one is only replaced', () => {
  const placed = sceneAfter(updateNode('a', { position: [5, 0, 0], scale: [2, 2, 2] }));
  const points = [
    [5, 3, 0],
    [1, 0, 0],
    [5, 0, 0],
  ].map((point, i) => anchorAt({ scene: placed }, { node: 'aba'[i], point }));
  const measured = addItems('measurements', [{ id: 'm', points }])(placed);
  const motion = { pivot: [1, 0, 0], turn: quat.fromAxisAngle([0, 0, 1], Math.PI / 2), factor: 3 };
  const moved = moveTogether(
    ['a', 'b'].map((id) => itemById(measured, id)),
    motion,
  )(measured);
  expect(anchorInWorld({ scene: moved }, points[0])).toEqual(near([-8, 12, 0]));
  expect(measure({ scene: moved }, { points: points.slice(0, 2) }).distance).toBeCloseTo(15, 9);
  expect(measure({ scene: moved }, { points }).degrees).toBeCloseTo(36.8699, 4);
  expect(removeWithContents(['a'])(moved).measurements).toEqual([]);
  expect(removeItems(['a'])(moved).measurements[0].points[0]).toEqual({ point: near([-8, 12, 0]) });
});
