import { expect, test } from 'vitest';
import { topologyOf } from '../../geometry/meshes/topology.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { describeMesh } from '../info.ts';
import { box, meshOf, moved } from '../remesh/test-shapes.ts';
import { mapDeviation } from './deviation-map.ts';

test('finds the distance between the vertices of large faces, and keeps the surface closed', () => {
  const source = meshOf(moved(box().slice(2), (point) => vec3.add(point, [8, 0, 0])));
  const { mesh, distances, mean, max, scale } = mapDeviation({ result: meshOf(box()), source, offset: [8, 0, 0] });
  // The source lacks its floor, where the distance is that to the nearest wall: a pyramid of height 1/2.
  const errors = distances.map((distance, vertex) => {
    const [x, y, z] = vec3.at(mesh.positions, vertex);
    return Math.abs(distance - (z === 0 ? Math.min(x, y, 1 - x, 1 - y) : 0));
  });
  expect(errors.reduce((a, b) => Math.max(a, b))).toBeLessThan(1e-6);
  expect([max, scale]).toEqual([0.5, 0.6]);
  expect(mean).toBeCloseTo(0.5 / 3 / 6, 4);
  expect(topologyOf(mesh)).toEqual({ boundaryEdges: 0, nonManifoldEdges: 0, components: 1 });
  expect(describeMesh(mesh).mesh.volume).toBeCloseTo(1, 9);
});

test('an exact copy still has a scale, and faces without area are refused', () => {
  const mesh = meshOf(box());
  expect(mapDeviation({ result: mesh, source: mesh, offset: [0, 0, 0] })).toMatchObject({ max: 0, scale: 4e-5 });
  const point = meshOf(moved(box(), () => [1, 1, 1]));
  expect(() => mapDeviation({ result: point, source: mesh, offset: [0, 0, 0] })).toThrow('no surface');
});
