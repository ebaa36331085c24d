import { expect, test } from 'vitest';
import { DEFAULT_MATERIAL } from '../looks/material.ts';
import { arrange, arrangedModel, partState } from './arrange.ts';
import { joinModels } from './join-models.ts';
import { partBounds, partTriangles } from './part-sizes.ts';
import { childParts, NO_PART, outermostParts } from './parts.ts';
import { assemblyOf } from './test-assembly.ts';

const cart = assemblyOf([
  ['cart', NO_PART],
  ['front', 0],
  ['wheel', 1, -13],
  ['axle', 1, -7],
  ['back', 0, 13],
  ['joint', 0],
]);
const move = (position, scale = 1) => ({ position, rotation: [0, 0, 0, 1], scale: [scale, scale, scale] });
const xsOf = ({ parts, placements }) =>
  Object.fromEntries(placements.map(({ part, modelFromPrimitive }) => [parts[part].name, modelFromPrimitive[12]]));

test('a subtree is a range, with the bounds and the triangles of all that it holds', () => {
  expect(cart.parts.map(({ end }) => end)).toEqual([6, 4, 3, 4, 5, 6]);
  expect(childParts(cart.parts, 0)).toEqual([1, 4, 5]);
  expect(outermostParts(cart.parts, [4, 2, 1, 4])).toEqual([1, 4]);
  expect(() => outermostParts(cart.parts, [6])).toThrow('no part 6');
  expect(partBounds(cart, 1)).toEqual({ min: [-14, -1, -1], max: [-6, 1, 1] });
  expect([...partTriangles(cart)]).toEqual([12, 8, 4, 4, 4, 0]);
});

test('descendants inherit edits, and their own moves come first', () => {
  const parts = { 1: { move: move([0, 0, 0], 2) }, 2: { move: move([1, 0, 0]) }, 4: { deleted: true }, 99: {} };
  expect(xsOf(arrangedModel(cart, { parts }))).toEqual({ wheel: -24, axle: -14 });
  expect(xsOf(arrangedModel(cart, { parts: { 1: { hidden: true }, 2: { hidden: false } } }))).toEqual({ back: 13 });
  expect(xsOf(arrangedModel(cart, {}, [1]))).toEqual({ wheel: -13, axle: -7 });
  expect(arrangedModel(cart, {})).toBe(cart);
});

test("a part's factors replace those of its ancestors, of the node and of the variant", () => {
  const variants = [{ name: 'Chrome', materials: { 0: 1 } }];
  const model = { ...cart, variants, materials: [DEFAULT_MATERIAL, { ...DEFAULT_MATERIAL, metallic: 1 }] };
  const parts = { 1: { material: { roughness: 0.2, baseColor: [1, 0, 0] } }, 3: { material: { roughness: 0.3 } } };
  const { placements, primitives, materials } = arrangedModel(model, {
    parts,
    variant: 'Chrome',
    material: { roughness: 0.1 },
  });
  const looks = placements.map(({ primitive }) => materials[primitives[primitive].material]);
  expect(looks.map(({ roughness, baseColor, metallic }) => [roughness, baseColor[0], metallic])).toEqual([
    [0.2, 1, 1],
    [0.3, 1, 1],
    [0.1, 0.6, 1],
  ]);
});

test('an explosion parts the subassemblies further than what they hold', () => {
  expect(xsOf(arrangedModel(cart, { explode: 1 }))).toEqual({ wheel: -25, axle: -15, back: 26 });
});

test('a chain of 50,000 edited parts needs no recursion', () => {
  const chain = assemblyOf(Array.from({ length: 50_000 }, (_, id) => ['link', id - 1, 0]));
  const parts = Object.fromEntries(chain.parts.map((_, id) => [id, { move: move([1, 0, 0]), hidden: id === 49_998 }]));
  const arrangement = arrange(chain, { parts, explode: 1 });
  expect(partState(arrangement, 49_997)).toMatchObject({ shown: true, moved: { 12: 49_998 } });
  expect(partState(arrangement, 49_999).shown).toBe(false);
});

test('joined models keep their own trees', () => {
  const both = joinModels([cart, cart]);
  expect(childParts(both.parts, NO_PART)).toEqual([0, 6]);
  expect(both.placements.map(({ part }) => part)).toEqual([2, 3, 4, 8, 9, 10]);
});
