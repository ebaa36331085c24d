import { expect, test } from 'vitest';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { FLOATS_PER_VERTEX, Shapes } from './shapes.ts';

const camera = { worldFromView: mat4.IDENTITY, width: 200, height: 100, fx: 100, fy: 100, near: 0.01 };

function extentsOf(from, to) {
  const shapes = new Shapes();
  shapes.segment(camera, from, to, 2, [1, 1, 1, 1]);
  if (shapes.vertices.length === 0) return undefined;
  return [0, 1, 2].flatMap((part) => {
    const values = shapes.vertices.filter((_, index) => index % FLOATS_PER_VERTEX === part);
    return [Math.min(...values), Math.max(...values)];
  });
}

test('a segment that runs behind the camera leaves the picture on its own side', () => {
  // It is cut at x = 300, where its depth is 0.5.
  expect(extentsOf([1, 0, 10], [1, 0, -10])).toEqual(
    [110, 300, 49, 51, 0.001, 0.02].map((value) => expect.closeTo(value, 6)),
  );
});

test('a segment behind the camera is not drawn', () => {
  expect(extentsOf([1, 0, -1], [-1, 0, -2])).toBeUndefined();
});
