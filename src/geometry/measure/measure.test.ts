import { expect, test } from 'vitest';
import { lookAt, pixelOf } from '../cameras/camera.ts';
import * as mat4 from '../maths/mat4.ts';
import { findFeatures } from './features.ts';
import { circleThrough, polygonArea } from './figures.ts';
import { snapTo } from './snap.ts';

const near = (values) => values.map((value) => expect.closeTo(value, 4));

/** A plate from -2 to 2 and 1 thick, with a hole of radius 0.5 at (0.5, 0). Its triangles share no vertex, as in an STL. */
function plate() {
  const around = (i) => [Math.cos((i * Math.PI) / 8), Math.sin((i * Math.PI) / 8)];
  const hole = (i, z) => [0.5 + 0.5 * around(i % 16)[0], 0.5 * around(i % 16)[1], z];
  const rim = (i, z) => [
    ...around(i % 16).map((value, _, all) => Number(((2 * value) / Math.max(...all.map(Math.abs))).toFixed(6))),
    z,
  ];
  const ring = [(i) => hole(i, 1), (i) => rim(i, 1), (i) => rim(i, 0), (i) => hole(i, 0)];
  const corners = ring.flatMap((a, side) => {
    const b = ring[(side + 1) % 4];
    return Array.from({ length: 16 }, (_, i) => [a(i), b(i), b(i + 1), a(i), b(i + 1), a(i + 1)]).flat();
  });
  return { positions: Float32Array.from(corners.flat()), indices: Uint32Array.from(corners.keys()) };
}

const features = findFeatures(plate());

test('a plate has eight corners and two circles', () => {
  expect(features.corners.length / 3).toBe(8);
  expect(
    features.circles
      .map(circleThrough)
      .map(({ center, radius }) => [...center, radius])
      .sort((a, b) => a[2] - b[2]),
  ).toEqual([near([0.5, 0, 0, 0.5]), near([0.5, 0, 1, 0.5])]);
});

test('the pointer snaps to a centre, a corner or an edge, but not to what the surface hides', () => {
  const placing = mat4.translation([500_000, 0, 0]);
  const camera = {
    worldFromView: lookAt([500_000.5, 0, 10], [500_000.5, 0, 0], [0, 1, 0]),
    width: 800,
    height: 800,
    fx: 900,
    fy: 900,
    near: 0.1,
  };
  const snapNear = (point, onSurface = true) => {
    const surface = mat4.transformPoint(placing, point);
    const atPx = pixelOf(camera, mat4.transformPoint(mat4.invert(camera.worldFromView), surface));
    const snap = snapTo(features, placing, { camera, atPx, reachPx: 8, surface: onSurface ? surface : undefined });
    return (
      snap && [
        snap.kind,
        [snap.point[0] - 500_000, snap.point[1], snap.point[2]],
        snap.circle && 2 * circleThrough(snap.circle).radius,
      ]
    );
  };
  expect(snapNear([0.53, 0.02, 1], false)).toEqual(['centre', near([0.5, 0, 1]), expect.closeTo(1, 4)]);
  expect(snapNear([1.96, -1.97, 1])).toEqual(['corner', near([2, -2, 1]), undefined]);
  expect(snapNear([-1.95, 0, 1])).toEqual(['edge', near([-2, 0, 1]), undefined]);
  expect(snapNear([1.04, 0, 1])).toEqual(['edge', near([1, 0, 1]), expect.closeTo(1, 4)]);
  // The bottom edge lies straight behind this place.
  expect(snapNear([-1.75, 0.4, 1])).toBeUndefined();
});

test('circles and areas', () => {
  expect(
    circleThrough([
      [3, 0, 7],
      [0, 3, 7],
      [-3, 0, 7],
    ]),
  ).toMatchObject({ center: near([0, 0, 7]), radius: expect.closeTo(3) });
  expect(
    circleThrough([
      [0, 0, 0],
      [1, 1, 1],
      [2, 2, 2],
    ]),
  ).toBeUndefined();
  const lShape = [
    [0, 0],
    [2, 0],
    [2, 1],
    [1, 1],
    [1, 2],
    [0, 2],
  ].map(([u, v]) => [0.6 * u + 1e6, v, 0.8 * u] as const);
  expect(polygonArea([...lShape.slice(2), ...lShape.slice(0, 2)])).toBeCloseTo(3, 6);
});
