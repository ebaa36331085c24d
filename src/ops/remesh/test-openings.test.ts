import { expect, test } from 'vitest';
import { Openings } from './test-openings.ts';
import { box, meshOf, patch } from './test-shapes.ts';

const VOXEL = 0.05;

const verdictOn = (triangles, point) => {
  const openings = new Openings(meshOf(triangles), VOXEL);
  return openings.isOnCap(point) ? 'cap' : openings.isOnThinPart(point) ? 'thin' : 'astray';
};

test('only the opening of a box has a cap, and a point that has strayed from its walls is never excused', () => {
  const open = box().slice(2);
  expect(verdictOn(open, [0.4, 0.6, 0])).toBe('cap');
  const strays = [
    [0.4, 0.6, -0.1],
    [0.4, 0.6, 0.1],
    [0.4, 0.6, 1.04],
    [1.03, 0.5, 1.03],
    [1.02, 1.02, 1.02],
  ];
  expect(strays.map((point) => verdictOn(open, point))).toEqual(strays.map(() => 'astray'));
  expect(verdictOn(box(), [0.4, 0.6, -0.04])).toBe('astray');
});

test('a sheet or a thin plate may be thickened, but only so far', () => {
  for (const thin of [patch(1, 1, (u, v) => [u, v, 0]), box([0, 0, -0.02], [1, 1, 0])]) {
    expect(verdictOn(thin, [0.4, 0.7, 0.044])).toBe('thin');
    expect(verdictOn(thin, [1.044, 0.7, -0.01])).toBe('thin');
    expect(verdictOn(thin, [0.4, 0.7, 0.07])).toBe('astray');
  }
});
