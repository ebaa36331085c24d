import { describe, expect, test } from 'vitest';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { fromAxisAngle } from '../../geometry/maths/quat.ts';
import { scaling } from '../../geometry/maths/units.ts';
import { subset } from '../../geometry/splats/edit-splats.ts';
import * as masks from '../../geometry/splats/mask.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import type { SplatBlock, SplatStream } from '../../geometry/splats/splats.ts';
import { exportSplats } from '../../ops/export-splats.ts';
import { openStreams } from '../../ops/open.ts';
import { testFrames } from '../frame/test-frames.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { codedShOf } from '../splats/gpu-splats.ts';
import { quantisersOf } from './quantise.ts';
import { isExactEnough } from './table.ts';

const gpu = await testGpu({ portable: true });
const { splatObject } = testFrames(gpu);
const MIRRORED = mat4.compose([0.3, -2, 1], fromAxisAngle([1, 2, -1], 2), [-1.7, 1.7, 1.7]);
const COLUMNS = ['positions', 'logScales', 'rotations', 'opacities', 'dc', 'sh'] as const;

const streamOf = (block: SplatBlock, shDegree = 0): SplatStream => ({ count: block.count, shDegree, blocks: [block] });
const setOf = async (stream: SplatStream) =>
  (await splatObject({ sh: [], ...stream.blocks[0] }, mat4.IDENTITY, stream)).model.splats[0];

/** A file of one block. */
async function read(format: string, blob: Blob): Promise<SplatStream> {
  const entry = `a.${format}`;
  const [stream] = (await openStreams({ name: entry, entry, files: [{ path: entry, blob }] })).streams;
  const blocks = [];
  for await (const block of stream.blocks) blocks.push(block);
  return { ...stream, blocks };
}

/** The same splats as one object, written by both quantisers and read again, with a row of SH for each splat. */
async function bothWays(
  format,
  streams: SplatStream[],
  { transform = mat4.IDENTITY, keeps = (index: number): boolean => index >= 0, ...options } = {},
) {
  const sets = await Promise.all(streams.map(setOf));
  const total = streams.reduce((sum, { count }) => sum + count, 0);
  const present = masks.of(total, [...Array(total).keys()].filter(keeps));
  let end = 0;
  const gathered = sets.map((set) => ({ set, present, firstBit: (end += set.slotCount) - set.slotCount }));
  const parts = streams.map((stream, index) => {
    const rows = [...Array(stream.count).keys()].filter((row) => keeps(gathered[index].firstBit + row));
    return { stream: { ...stream, count: rows.length, blocks: [subset(stream.blocks[0], rows)] }, transform };
  });
  const held = new HandleGroup();
  const written = async (onGpu) => {
    const warnings = [];
    const warn = (message) => warnings.push(message);
    const given = onGpu ? parts.map((part) => ({ ...part, stream: { ...part.stream, blocks: [] } })) : parts;
    const { blocks, shPalette, shDegree } = await read(
      format,
      await exportSplats(given, format, { ...options, onGpu, warn }),
    );
    const width = 3 * shDegree * (shDegree + 2);
    const rowOf = (label) => [...shPalette.subarray(label * width, (label + 1) * width)];
    return {
      ...blocks[0],
      sh: shPalette ? [...blocks[0].shLabels].flatMap(rowOf) : (blocks[0].sh ?? []),
      shPalette,
      warnings,
    };
  };
  const [cpu, onGpu] = [await written(undefined), await written(quantisersOf(gpu, gathered, held))];
  held.release();
  const exact = (await read('ply', await exportSplats(parts, 'ply', options))).blocks[0];
  return { cpu, onGpu, exact, sets };
}

const rowAt = (splats, name, row): number[] => {
  if (!splats[name]) return [];
  const width = splats[name].length / splats.count;
  return Array.from(splats[name].slice(row * width, (row + 1) * width));
};
const squares = (a, b) => a.reduce((sum, value, k) => sum + (value - b[k]) ** 2, 0);

/** Each column's root mean square error. Splats are matched by position, since a SOG reorders them. */
function errorsOf(found, exact) {
  expect(found.count).toBe(exact.count);
  const places = Array.from({ length: exact.count }, (_, row) => rowAt(exact, 'positions', row));
  const matches = places.map((_, row) => {
    const here = rowAt(found, 'positions', row);
    const distances = places.map((place) => squares(here, place));
    return distances.indexOf(Math.min(...distances));
  });
  expect(new Set(matches).size).toBe(exact.count);
  const errorOf = (name, row) => {
    const [a, b] = [rowAt(found, name, row), rowAt(exact, name, matches[row])];
    const negated = b.map((value) => -value);
    return name === 'rotations' ? Math.min(squares(a, b), squares(a, negated)) : squares(a, b);
  };
  const meanOf = (name) => matches.reduce((sum, _, row) => sum + errorOf(name, row), 0) / exact.count;
  return Object.fromEntries(COLUMNS.map((name) => [name, Math.sqrt(meanOf(name))]));
}

function expectAsGood({ cpu, onGpu, exact }) {
  const [theirs, ours] = [errorsOf(cpu, exact), errorsOf(onGpu, exact)];
  for (const name of COLUMNS) expect(ours[name], name).toBeLessThanOrEqual(1.1 * theirs[name]);
  expect(onGpu.warnings).toEqual(cpu.warnings);
}

describe.each(['sog', 'spz'])('%s', (format) => {
  test('sets of several degrees, mirrored and with splats deleted, lose as little as on the CPU', async () => {
    const shPalette = randomSplats({ count: 9, seed: 1, shDegree: 1 }).sh;
    const labelled = { ...randomSplats({ count: 70, seed: 2 }), shLabels: new Uint16Array(70).map((_, i) => i % 9) };
    const streams = [
      streamOf(randomSplats({ count: 515, seed: 3, shDegree: 3 }), 3),
      { ...streamOf(labelled, 1), shPalette },
      streamOf(randomSplats({ count: 33, seed: 4 })),
    ];
    const files = await bothWays(format, streams, { transform: MIRRORED, keeps: (i) => i % 7 > 0, maxShDegree: 2 });
    expectAsGood(files);
    // The order is the same, but where rounding puts a splat into the next cell.
    const isInPlace = (row) => squares(rowAt(files.cpu, 'positions', row), rowAt(files.onGpu, 'positions', row)) < 1e-6;
    expect([...Array(files.cpu.count).keys()].filter(isInPlace).length).toBeGreaterThan(0.99 * files.cpu.count);
  });

  test('a file of the format is written again with its own values', async () => {
    const first = await exportSplats(
      [{ stream: streamOf(randomSplats({ count: 200, seed: 5, shDegree: 2 }), 2) }],
      format,
    );
    const { cpu, onGpu, sets } = await bothWays(format, [await read(format, first)]);
    // Half floats keep three digits of a colour, and the GPU keeps sizes to 0.04%.
    const bounds = { positions: 1e-6, logScales: 7e-4, rotations: 0, opacities: 0, dc: 3e-3, sh: 1e-3 };
    for (const [name, error] of Object.entries(errorsOf(onGpu, cpu)))
      expect(error, name).toBeLessThanOrEqual(format === 'spz' ? 0 : bounds[name]);
    expect(codedShOf(sets[0].pages[0])).toBeDefined();
  });

  test('a stray is pulled in as on the CPU', async () => {
    const block = randomSplats({ count: 100, seed: 6 });
    block.positions.set([3e8, -1e8, 0], 3 * 42);
    const { cpu, onGpu } = await bothWays(format, [streamOf(block)], { transform: scaling(0.05) });
    expect(onGpu.warnings).toEqual([expect.stringMatching(/brought nearer.*: 1\./)]);
    expect(errorsOf(onGpu, cpu)).toMatchObject({ positions: expect.closeTo(0, 3), logScales: expect.closeTo(0, 1) });
  });
});

test('a tiny scene beside the origin keeps all 16 bits of its positions', async () => {
  const transform = mat4.compose([0.004, 0, -0.003], [0, 0, 0, 1], [1e-3, 1e-3, 1e-3]);
  expectAsGood(await bothWays('sog', [streamOf(randomSplats({ count: 200, seed: 7 }))], { transform }));
});

test("a palette keeps none of a deleted splat's rows, and repeated rows are found exactly", async () => {
  const shPalette = randomSplats({ count: 20, seed: 8, shDegree: 2 }).sh;
  const block = { ...randomSplats({ count: 400, seed: 9 }), shLabels: new Uint16Array(400).map((_, i) => i % 20) };
  const keeps = (i) => i % 20 < 15;
  const sh = new Float32Array(24 * 400).map((_, at) => shPalette[at % shPalette.length]);
  for (const stream of [{ ...streamOf(block, 2), shPalette }, streamOf({ ...block, sh, shLabels: undefined }, 2)]) {
    const { onGpu, exact } = await bothWays('sog', [stream], { keeps, transform: MIRRORED });
    expect(onGpu.shPalette).toHaveLength(24 * 15);
    expect(errorsOf(onGpu, exact).sh).toBeLessThan(0.005);
  }
});

test('splats that are stretched, far out or have cores are left to the files', async () => {
  const block = randomSplats({ count: 50, seed: 10 });
  const set = await setOf(streamOf(block));
  const stretch = mat4.compose([0, 0, 0], [0, 0, 0, 1], [1, 2, 1]);
  const verdicts = [MIRRORED, stretch, mat4.translation([500, 0, 0])].map((transform) => isExactEnough(set, transform));
  const withCores = await setOf({ ...streamOf(block), hasCores: true });
  expect([...verdicts, isExactEnough(withCores, mat4.IDENTITY)]).toEqual([true, false, false, false]);
});
