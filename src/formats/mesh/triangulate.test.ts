import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sequence } from '../../geometry/maths/arrays.ts';
import { describeModel } from '../../ops/info.ts';
import { fileOf, open } from '../../ops/test-files.ts';
import { triangulate } from './triangulate.ts';

const SEED = 16;
const cut = (corners) => [
  ...triangulate(Float64Array.from(corners.flat()), sequence(corners.length), Uint32Array.of(corners.length)),
];
const trianglesIn = (indices) => Array.from({ length: indices.length / 3 }, (_, i) => indices.slice(3 * i, 3 * i + 3));

// On so coarse a grid, corners often line up, coincide and cross.
const step = fc.integer({ min: 0, max: 4 });
const outline = fc.array(fc.tuple(step, step, step), { minLength: 4, maxLength: 120, size: 'max' });

test('any polygon gives n - 2 triangles, whose border is the polygon', () => {
  const check = (corners) => {
    const triangles = trianglesIn(cut(corners));
    expect(triangles).toHaveLength(corners.length - 2);
    const edges = triangles.flatMap((triangle) => triangle.map((from, i) => [from, triangle[(i + 1) % 3]]));
    const names = new Set(edges.map(String));
    expect(names.size).toBe(edges.length);
    const border = edges.filter(([from, to]) => !names.has(String([to, from]))).sort((a, b) => a[0] - b[0]);
    expect(border).toEqual(corners.map((_, i) => [i, (i + 1) % corners.length]));
  };
  fc.assert(fc.property(outline, check), { seed: SEED, numRuns: 200 });
});

test('a flat, concave polygon is covered exactly, with corners in the middle of its sides too', () => {
  const heights = fc.array(fc.integer({ min: 1, max: 3 }), { minLength: 2, maxLength: 60, size: 'max' });
  const check = (tops, start) => {
    const ring = [...tops.map((_, x) => [x, 0, 0]), ...tops.map((y, x) => [x, y, 0]).toReversed()];
    const corners = ring.map((_, i) => ring[(i + start) % ring.length]);
    const areas = trianglesIn(cut(corners))
      .map((triangle) => triangle.map((corner) => corners[corner]))
      .map(([a, b, c]) => ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2);
    const area = tops.slice(1).reduce((sum, y, x) => sum + (y + tops[x]) / 2, 0);
    expect(areas.reduce((sum, each) => sum + Math.abs(each), 0)).toBe(area);
  };
  fc.assert(fc.property(heights, fc.nat(200), check), { seed: SEED, numRuns: 200 });
});

const asObj = (vertices, faces) =>
  fileOf(
    'a.obj',
    ...vertices.map((each) => `v ${each.join(' ')}\n`),
    ...faces.map((each) => `f ${each.map((i) => i + 1).join(' ')}\n`),
  );
const asPly = (vertices, faces) =>
  fileOf(
    'a.ply',
    `ply\nformat ascii 1.0\nelement vertex ${vertices.length}\nproperty float x\nproperty float y\nproperty float z\n`,
    `element face ${faces.length}\nproperty list uchar int vertex_indices\nend_header\n`,
    ...[...vertices, ...faces.map((each) => [each.length, ...each])].map((row) => `${row.join(' ')}\n`),
  );

test.each([asObj, asPly])('a pyramid on a warped base stays closed: %#', async (write) => {
  const check = async (corners) => {
    const base = corners.map(([x, y], i) => [x, y, i / 1024]);
    const sides = base.map((_, i) => [(i + 1) % base.length, i, base.length]);
    const info = describeModel(await open(write([...base, [2, 2, 9]], [[...base.keys()], ...sides])));
    expect(info).toMatchObject({ triangles: 2 * base.length - 2, mesh: { boundaryEdges: 0, nonManifoldEdges: 0 } });
  };
  await fc.assert(fc.asyncProperty(outline, check), { seed: SEED, numRuns: 30 });
});
