import { expect, test } from 'vitest';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as quat from '../../geometry/maths/quat.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { cameraFor } from '../../scene/view-camera.ts';
import { distance, project } from '../../controls/screen.ts';
import { draggedTransform } from './drag.ts';
import { GIZMO_RADIUS_PX, handleAt, layOutHandles } from './handles.ts';

// A survey's coordinates, where single precision would be off by a quarter of a unit.
const transform = { position: [4e6, 20, -3e6], rotation: quat.fromAxisAngle([1, 2, 3], 0.7), scale: [2, 3, -1] };
const pivotInModel = [0.3, -0.2, 0.5];
const pivotOf = (changed) => mat4.transformPoint(worldFromModel(changed), pivotInModel);
const pivot = pivotOf(transform);
const near = (values) => values.map((value) => expect.closeTo(value, 5));
const cameraAt = (offset) =>
  cameraFor(
    { position: vec3.add(pivot, offset), target: vec3.add(pivot, [0.5, 0, 0]), fieldOfViewDegrees: 50 },
    800,
    600,
    [],
  );

/** Presses a handle at one offset from the pivot and lets go at another. */
function drag(tool, kind, axis, from, to, camera = cameraAt([3, 4, 5]), steps?) {
  const handle = layOutHandles(camera, tool, pivot, transform).find((each) => each.kind === kind && each.axis === axis);
  const [at, end] = [from, to].map((offset) => project(camera, vec3.add(pivot, offset)));
  return draggedTransform({ camera, tool, handle, at, transform, pivotInModel }, end, steps);
}

test('an arrow slides the grabbed point to the pointer, and leaves the other coordinates alone', () => {
  const { position } = drag('move', 'arrow', 0, [0.5, 0, 0], [2, 0, 0]);
  expect(position).toEqual([expect.closeTo(4e6 + 1.5, 5), 20, -3e6]);
});

test('a square slides in its plane, and does nothing past the horizon', () => {
  const { position } = drag('move', 'plane', 1, [0.4, 0, 0.4], [-1, 0, 1.4]);
  expect(vec3.subtract(position, transform.position)).toEqual(near([-1.4, 0, 1]));
  expect(drag('move', 'plane', 1, [0.4, 0, 0.4], [-3, 6, -5])).toBeUndefined();
});

test('a ring turns the grabbed point to the pointer, about the pivot', () => {
  const turned = drag('rotate', 'ring', 1, [0, 0, 1], [1, 0, 0]);
  expect(turned.rotation).toEqual(near(quat.multiply(quat.fromAxisAngle([0, 1, 0], Math.PI / 2), transform.rotation)));
  expect(pivotOf(turned)).toEqual(near(pivot));
});

test('a ring seen on edge turns its near side with the drag', () => {
  const turned = drag('rotate', 'ring', 1, [0, 0, 0.5], [0.4, 0, 0.5], cameraAt([0, 0, 6]));
  const nearSide = mat4.transformPoint(mat4.invert(worldFromModel(transform)), vec3.add(pivot, [0, 0, 1]));
  const [x, y] = vec3.subtract(mat4.transformPoint(worldFromModel(turned), nearSide), pivot);
  expect(x).toBeGreaterThan(0.3);
  expect(y).toBeCloseTo(0, 5);
});

test('a stretch scales one of the object’s own axes, and never through zero', () => {
  const axis = mat4.column(mat4.compose([0, 0, 0], transform.rotation, [1, 1, 1]), 0);
  const stretched = drag('scale', 'stretch', 0, vec3.scale(axis, 0.4), vec3.scale(axis, 0.6));
  expect(stretched.scale).toEqual([expect.closeTo(3, 0.5), 3, -1]);
  expect(pivotOf(stretched)).toEqual(near(pivot));
  expect(drag('scale', 'stretch', 0, vec3.scale(axis, 0.4), vec3.scale(axis, -1)).scale[0]).toBeGreaterThan(0);
});

test('the dot scales evenly', () => {
  const { scale } = drag('scale', 'dot', undefined, [0, 0, 0], [0, 1, 0]);
  expect(scale[0]).toBeGreaterThan(2);
  expect(scale).toEqual(near(vec3.scale(transform.scale, scale[0] / 2)));
});

test.each([6, 6000])('from %d away, the gizmo has its size, and no arrow that points at the camera', (away) => {
  const camera = cameraAt([0, 0, away]);
  const handles = layOutHandles(camera, 'move', pivot, transform);
  const [x, y] = project(camera, pivot);
  expect(handles.filter(({ kind }) => kind === 'arrow').map(({ axis }) => axis)).toEqual([0, 1]);
  expect(distance(handleAt(handles, [x + 3, y - 60], 7).outline[1], [x, y])).toBeCloseTo(GIZMO_RADIUS_PX, 0);
  expect(handleAt(handles, [x + 36, y - 36], 1)).toMatchObject({ kind: 'plane', axis: 2 });
  expect(handleAt(handles, [x - 40, y + 40], 7)).toBeUndefined();
});

test('with steps, a move ends on the grid along its own axis, and a stretch on a round share', () => {
  const steps = { length: 0.4, degrees: 15, percent: 25 };
  expect(drag('move', 'arrow', 0, [0.5, 0, 0], [2, 0, 0], undefined, steps).position).toEqual([4e6 + 1.6, 20, -3e6]);
  const { scale } = drag('scale', 'dot', undefined, [0, 0, 0], [0, 1, 0], undefined, steps);
  expect(scale[0]).toBeGreaterThan(2);
  expect(scale[0] % 0.5).toBe(0);
});

test('in an orthographic view the grabbed point follows the pointer too', () => {
  const pose = { position: vec3.add(pivot, [3, 4, 5]), target: vec3.add(pivot, [2, 0, 0]), fieldOfViewDegrees: 50 };
  const camera = cameraFor({ ...pose, orthographic: true, rollDegrees: 30 }, 800, 600, []);
  const { position } = drag('move', 'plane', 1, [0.4, 0, 0.4], [-1, 0, 1.4], camera);
  expect(vec3.subtract(position, transform.position)).toEqual(near([-1.4, 0, 1]));
});
