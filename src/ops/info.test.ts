import { expect, test } from 'vitest';
import { describeMesh, describeModel } from './info.ts';
import { fileOf, open } from './test-files.ts';

// prettier-ignore
const TETRAHEDRON = [[0, 0, 0], [0, 1, 0], [1, 0, 0], [0, 0, 0], [1, 0, 0], [0, 0, 1], [-0, 0, 0], [0, 0, 1], [0, 1, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]];
const soup = (corners) => ({ positions: new Float32Array(corners.flat()), indices: Uint32Array.from(corners.keys()) });

test('a soup is measured after merging equal positions', () => {
  expect(describeMesh(soup(TETRAHEDRON), [10, 0, 0])).toMatchObject({
    triangles: 4,
    bounds: { min: [10, 0, 0], max: [11, 1, 1] },
    mesh: {
      boundaryEdges: 0,
      nonManifoldEdges: 0,
      components: 1,
      watertight: true,
      area: expect.closeTo(1.5 + Math.sqrt(3) / 2),
      volume: expect.closeTo(1 / 6),
    },
  });
});

test('holes, fins and separate parts', () => {
  expect(describeMesh(soup(TETRAHEDRON.slice(3))).mesh).toMatchObject({ boundaryEdges: 3, watertight: false });
  const fin = [...TETRAHEDRON.slice(0, 2), [-1, 0, 0]];
  expect(describeMesh(soup([...TETRAHEDRON, ...fin])).mesh).toMatchObject({
    boundaryEdges: 2,
    nonManifoldEdges: 1,
    components: 1,
  });
  const apart = TETRAHEDRON.map(([x, y, z]) => [x + 2, y, z]);
  expect(describeMesh(soup([...TETRAHEDRON, ...apart])).mesh).toMatchObject({ components: 2, watertight: true });
  expect(describeMesh(soup([])).mesh.watertight).toBe(false);
});

test('bounds are those of the placed vertices, not of a turned box', async () => {
  const model = await open(fileOf('a.obj', 'v 1 0 0\nv 0 1 0\n'));
  const modelFromPrimitive = [1, 1, 0, 0, -1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1];
  const info = describeModel({ ...model, placements: [{ part: 0, primitive: 0, modelFromPrimitive }] });
  expect(info).toEqual({
    tree: [{ name: 'Part 1', triangles: 0, children: [] }],
    splats: 0,
    shDegree: 0,
    triangles: 0,
    points: 2,
    curves: 0,
    bounds: { min: [-1, 1, 5], max: [1, 1, 5] },
    warnings: [],
  });
});
