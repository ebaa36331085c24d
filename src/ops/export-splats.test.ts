import * as transform from '@playcanvas/splat-transform';
import { validateBytes } from 'gltf-validator';
import { describe, expect, test } from 'vitest';
import { SPLATS_PER_REGION } from '../formats/ply/write-compressed.ts';
import { writeSplatPly } from '../formats/ply/write-splats.ts';
import { cluster } from '../geometry/splats/cluster.ts';
import { spatialOrder } from '../formats/splat-output/spatial-order.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import { fromAxisAngle } from '../geometry/maths/quat.ts';
import { randomSplats } from '../geometry/splats/random-splats.ts';
import { SPLAT_FORMATS } from './export-formats.ts';
import { exportObjects } from './export-objects.ts';
import { exportSplats } from './export-splats.ts';
import { describeModel } from './info.ts';
import { openStreams } from './open.ts';
import { assetOf, bytesOf, fileOf, open, splatsOf } from './test-files.ts';
import { expectSame } from './test-same-splats.ts';
import { halfTurned, randomPly, theirFiles, theirSplats } from './test-splat-transform.ts';

const streamOf = (block, shDegree = 0, more = {}) => ({ count: block.count, shDegree, blocks: [block], ...more });
const exported = async (format, streams, options) => ({
  path: `a.${format}`,
  blob: await exportSplats(
    streams.map((stream) => (stream.stream ? stream : { stream })),
    format,
    options,
  ),
});

async function readThere(file, format) {
  return format === 'spz' ? halfTurned(await theirSplats(file)) : theirSplats(file);
}

/** The root of each column's mean squared error. A splat is matched by its position, since writers reorder them. */
function errorsOf(found, block) {
  const { count } = block;
  const sums = { positions: 0, logScales: 0, opacities: 0, dc: 0, sh: 0, rotations: 0 };
  const row = (columns, name, i) =>
    columns[name].slice((i * columns[name].length) / count, ((i + 1) * columns[name].length) / count);
  const squares = (a, b) => a.reduce((sum, value, k) => sum + (value - b[k]) ** 2, 0);
  const places = Array.from({ length: count }, (_, j) => row(block, 'positions', j));
  for (let i = 0; i < count; i++) {
    const here = row(found, 'positions', i);
    const distances = places.map((place) => squares(here, place));
    const match = distances.indexOf(Math.min(...distances));
    for (const name of Object.keys(sums)) {
      const [a, b] = [row(found, name, i), row(block, name, match)];
      const cosine = a.reduce((sum, value, k) => sum + value * b[k], 0) / Math.hypot(...a) / Math.hypot(...b);
      sums[name] += name === 'rotations' ? 1 - cosine ** 2 : squares(a, b);
    }
  }
  return Object.fromEntries(Object.entries(sums).map(([name, sum]) => [name, Math.sqrt(Math.max(0, sum) / count)]));
}

describe.each([0, 3])('degree %i', (shDegree) => {
  test.each(SPLAT_FORMATS)('%s reads the same here and in splat-transform', async (format) => {
    const file = await exported(format, [streamOf(randomSplats({ count: 600, seed: 1, shDegree }), shDegree)]);
    expectSame(await splatsOf(file), await readThere(file, format));
  });
});

test.each(['ply', 'glb'])('%s loses nothing', async (format) => {
  const { count, ...columns } = randomSplats({ count: 300, seed: 2, shDegree: 3 });
  expectSame(await splatsOf(await exported(format, [streamOf({ count, ...columns }, 3)])), columns);
});

test.each([
  ['compressed.ply', transform.writeCompressedPly, {}],
  ['spz', transform.writeSpz, {}],
  ['sog', transform.writeSog, { bundle: true, iterations: 2, webpEffort: 0, logging: 'silent', version: 2 }],
])("%s loses about as little of each value as splat-transform's", async (format, write, options) => {
  const { block, file } = await randomPly(300, 2);
  const ours = errorsOf(await splatsOf(await exported(format, [streamOf(block, 2)])), block);
  const theirs = errorsOf(await theirSplats(...(await theirFiles(write, `b.${format}`, file, options))), block);
  // A SOG of ours spends its precision on the splats that show most, which a plain mean does not see.
  for (const name of Object.keys(ours))
    expect(ours[name], name).toBeLessThan((format === 'sog' ? 1.5 : 1.12) * theirs[name]);
});

test("splat-transform's GLB opens as its PLY does", async () => {
  const { file } = await randomPly(200, 2);
  expectSame(await splatsOf(...(await theirFiles(transform.writeGlb, 'a.glb', file))), await theirSplats(file));
});

test('streams of several degrees join, without the splats that are not numbers', async () => {
  const [plain, rich] = [0, 2].map((shDegree) => randomSplats({ count: 3, seed: 3, shDegree }));
  plain.positions[0] = NaN;
  const warnings = [];
  const streams = [streamOf(plain), streamOf(rich, 2)];
  const { sh } = await splatsOf(
    await exported('ply', streams, { maxShDegree: 1, warn: (text) => warnings.push(text) }),
  );
  const firstDegree = [0, 24, 48].flatMap((at) => [...rich.sh.subarray(at, at + 9)]);
  expect(sh).toEqual([...new Float32Array(18), ...firstDegree]);
  expect(warnings).toEqual(['Splats with values that are not numbers were left out: 1.']);
});

describe.each(SPLAT_FORMATS)('%s', (format) => {
  test('holds one splat, with infinite and zero values', async () => {
    const block = randomSplats({ count: 1, seed: 4, shDegree: 1 });
    block.logScales[1] = -Infinity;
    block.rotations.fill(0);
    block.opacities[0] = 1;
    const found = await splatsOf(await exported(format, [streamOf(block, 1)]));
    expect(Object.values(found).flat().every(Number.isFinite)).toBe(true);
    expect(found.positions).toEqual(Array.from(block.positions, (value) => expect.closeTo(value, 3)));
    expect(Math.abs(found.rotations[0])).toBeCloseTo(1, 2);
  });

  test("keeps Mip-Splatting's flag and map coordinates, or says that it cannot", async () => {
    const block = randomSplats({ count: 50, seed: 5 });
    const part = { stream: streamOf(block, 0, { antialiased: true }), transform: mat4.translation([5e5, 4e6, 0]) };
    const warnings = [];
    const [{ antialiased, bounds }] = (
      await open(await exported(format, [part], { warn: (text) => warnings.push(text) }))
    ).splats;
    expect(Boolean(antialiased)).toBe(!/Mip-Splatting/.test(warnings.join()));
    const error = Math.abs(bounds.max[1] - 4e6 - Math.max(...block.positions.filter((_, i) => i % 3 === 1)));
    if (['ply', 'glb'].includes(format)) expect(error).toBeLessThan(1e-5);
    else expect(warnings.join()).toMatch(/So far from the origin/);
  });

  test('refuses to be empty', async () => {
    await expect(exported(format, [streamOf(randomSplats({ count: 0, seed: 1 }))])).rejects.toThrow('no splats');
  });
});

test("a SOG's palette is kept, and turned with its splats", async () => {
  const sog = await exported('sog', [streamOf(randomSplats({ count: 100, seed: 6, shDegree: 2 }), 2)]);
  const turned = async (format) => {
    const [stream] = (await openStreams(assetOf(sog))).streams;
    const turn = mat4.compose([0, 0, 0], fromAxisAngle([1, 2, 3], 1), [1, 1, 1]);
    return splatsOf(await exported(format, [{ stream, transform: turn }]));
  };
  expect(errorsOf(await turned('sog'), { ...(await turned('ply')), count: 100 }).sh).toBeLessThan(0.01);
});

test('a GLB holds meshes, lights and splats in one space', async () => {
  const block = randomSplats({ count: 40, seed: 7 });
  const model = await open(fileOf('a.obj', 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n'));
  const objects = [
    { name: 'Mesh', model, streams: [], transform: mat4.translation([0, 5, 0]) },
    { model: { ...model, placements: [] }, streams: [streamOf(block)], transform: mat4.translation([9, 0, 0]) },
  ];
  const light = {
    kind: 'spot',
    position: [1, 2, 3],
    direction: [0, -0.6, 0.8],
    color: [1, 0.5, 0],
    intensity: 2,
    coneDegrees: 40,
    coneSoftness: 0.25,
  };
  for (const format of ['glb', 'gltf']) {
    const file = { path: `a.${format}`, blob: await exportObjects(objects, format, { lights: [light] }) };
    const back = await open(file);
    expect(describeModel(back)).toMatchObject({
      splats: 40,
      triangles: 1,
      points: 0,
      bounds: { max: [expect.closeTo(10, 0), 6, expect.closeTo(1, 0)] },
    });
    const near = (value) =>
      Array.isArray(value) ? value.map(near) : typeof value === 'number' ? expect.closeTo(value, 6) : value;
    expect(back.lights).toMatchObject([
      Object.fromEntries(Object.entries(light).map(([name, value]) => [name, near(value)])),
    ]);
    const { messages } = (await validateBytes(await bytesOf(file))).issues;
    // The validator is older than the extension, and knows no attribute with a colon in its name.
    const isNewName = ({ code, pointer }) =>
      code === 'MESH_PRIMITIVE_INVALID_ATTRIBUTE' && pointer.includes('/KHR_gaussian_splatting:');
    expect(messages.filter((issue) => issue.severity === 0 && !isNewName(issue))).toEqual([]);
  }
  await expect(exportObjects(objects, 'ply')).rejects.toThrow('only a .glb');
  await expect(exportObjects(objects.slice(1), 'stl')).rejects.toThrow('cannot hold splats');
  await expect(exportObjects(objects.slice(0, 1), 'sog')).rejects.toThrow('holds only splats');
});

test('a fault in the body of a file names it', async () => {
  const text = await (await writeSplatPly(streamOf(randomSplats({ count: 1, seed: 1 })))).text();
  const header = text.slice(0, text.indexOf('end_header')).replace('binary_little_endian', 'ascii');
  const { streams } = await openStreams(assetOf(fileOf('b.ply', `${header}end_header\n${'x '.repeat(17)}`)));
  await expect(exported('spz', streams)).rejects.toThrow(/^b.ply: line \d+: "x" is not a number/);
});

test('a compressed PLY of several regions, each with an outlier, keeps every splat sharp', async () => {
  const block = randomSplats({ count: SPLATS_PER_REGION + 300, seed: 9, scales: [0.0005, 0.001] });
  block.positions.set([-900, 0, 0, 900, 0, 0]);
  const { positions } = await splatsOf(await exported('compressed.ply', [streamOf(block)]));
  const sortedX = (values) => Float32Array.from(values.filter((_, at) => at % 3 === 0)).sort();
  const [found, given] = [sortedX(positions), sortedX(block.positions)];
  expect(found.length).toBe(given.length);
  expect(found.reduce((worst, x, i) => Math.max(worst, Math.abs(x - given[i])), 0)).toBeLessThan(1e-3);
});

test('each run of the spatial order lies in a cell of its own, also for sorted input', () => {
  const positions = Float32Array.from({ length: 3 * 4096 }, (_, i) => (Math.floor(i / 3) >> (4 * (i % 3))) & 15);
  const order = spatialOrder(positions, 64, () => undefined);
  const cell = (point) => [0, 1, 2].map((axis) => positions[3 * point + axis] >> 2).join();
  expect(new Set(order).size).toBe(4096);
  expect(order.every((point, i) => cell(point) === cell(order[i - (i % 64)]))).toBe(true);
});

test('clustering finds repeated rows exactly', () => {
  const palette = randomSplats({ count: 50, seed: 8, shDegree: 1 }).sh;
  const rows = Float32Array.from({ length: 9 * 1000 }, (_, i) => palette[i % palette.length]);
  const { centroids, labels } = cluster({ rows, width: 9, weights: new Float32Array(1000).fill(1) }, 64);
  expect(centroids).toHaveLength(9 * 50);
  expect(Float32Array.from(rows, (_, i) => centroids[9 * labels[Math.floor(i / 9)] + (i % 9)])).toEqual(rows);
});
