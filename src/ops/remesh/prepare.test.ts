import { describe, expect, test } from 'vitest';
import { triangleArea } from '../../geometry/meshes/normals.ts';
import { topologyOf } from '../../geometry/meshes/topology.ts';
import { prepareSource } from './prepare.ts';
import { spanLoop } from './span-loop.ts';
import { box, meshOf, moved, patch, sphere } from './test-shapes.ts';

const prepared = (triangles, mode = 'solid') => prepareSource(meshOf(triangles), mode);
const broken = [
  [0, 0, 0],
  [1, 0, 0],
  [NaN, 1, 0],
];

describe('cleaning', () => {
  test('merges equal positions and drops repeated and collapsed triangles', () => {
    const collapsed = [
      [9, 9, 9],
      [9, 9, 9],
      [1, 1, 1],
    ];
    const backs = moved(box(), ([x, y, z]) => [x || -0, y, z]).map((triangle) => triangle.toReversed());
    const { positions, indices, warnings } = prepared([...box(), collapsed, ...backs]);
    expect([positions.length / 3, indices.length / 3, warnings]).toEqual([8, 12, []]);
  });

  test('counts the triangles that it leaves out for NaN', () => {
    const { indices, warnings } = prepared([broken, ...box(), broken]);
    expect(indices).toHaveLength(36);
    expect(warnings).toEqual(['left out 2 triangles with vertices that are not finite']);
  });

  test.each([
    [[], 'no triangles'],
    [[broken], 'not finite'],
    [
      [
        [
          [0, 0, 0],
          [1, 1, 1],
          [2, 2, 2],
        ],
      ],
      'degenerate',
    ],
    [
      [
        [
          [1, 1, 1],
          [1, 1, 1],
          [1, 1, 1],
        ],
      ],
      'degenerate',
    ],
  ])('refuses what has no surface (%#)', (triangles, message) => {
    expect(() => prepared(triangles)).toThrow(message);
  });
});

describe('holes', () => {
  const tube = (from, to) =>
    patch(24, 1, (u, v) => [Math.cos(2 * Math.PI * u), Math.sin(2 * Math.PI * u), from + v * (to - from)]);

  test.each([
    ['a box without a lid', box().slice(2), 1],
    [
      'the same, wound at random',
      box()
        .slice(2)
        .map((triangle, i) => (i % 3 ? triangle : triangle.toReversed())),
      1,
    ],
    ['a hemisphere', sphere(200, 0.5), 1],
    ['a tube', tube(0, 4), 2],
    ['two holes that touch at a vertex', sphere(16).filter((_, i) => i !== 100 && i !== 102), 2],
  ])('%s is closed', (_, triangles, holes) => {
    const result = prepared(triangles);
    expect([result.holes, result.openEdges.length]).toEqual([holes, 0]);
    expect(topologyOf(result)).toMatchObject({ boundaryEdges: 0, nonManifoldEdges: 0 });
  });

  test('a sheet keeps its rim and loses its pinhole', () => {
    const sheet = patch(10, 10, (u, v) => [u, v, 0.2 * u * u]).filter((_, i) => i !== 110);
    expect(prepared(sheet)).toMatchObject({ holes: 1, openEdges: { length: 2 * 40 } });
  });

  test('the seam between two patches is not a hole', () => {
    const result = prepared([...tube(0, 4), ...tube(4.001, 8)]);
    expect([result.holes, result.openEdges.length]).toEqual([2, 2 * 48]);
  });

  test('a shell keeps its holes', () => {
    expect(prepared(box().slice(2), 'shell').indices).toHaveLength(30);
  });

  test.each([1, 40])('the cap of a concave loop stays within it, at %d edges a side', (steps) => {
    const corners = [
      [0, 0],
      [3, 0],
      [3, 3],
      [2, 3],
      [2, 1],
      [1, 1],
      [1, 3],
      [0, 3],
    ];
    const points = corners.flatMap(([x, y], i) => {
      const [nextX, nextY] = corners[(i + 1) % 8];
      return Array.from({ length: steps }, (_, s) => [x + ((nextX - x) * s) / steps, y + ((nextY - y) * s) / steps, 0]);
    });
    const positions = Float32Array.from(points.flat());
    const triangles = spanLoop(positions, [...points.keys()]);
    expect(triangles).toHaveLength(3 * (points.length - 2));
    let area = 0;
    for (let i = 0; i < triangles.length; i += 3) area += triangleArea(positions, ...triangles.slice(i, i + 3));
    expect(area).toBeCloseTo(7, 4);
  });
});
