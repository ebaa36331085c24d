/** Splat files that are unusual in their axes, their names or their values, through every reader and writer. */
import { readFileSync } from 'node:fs';
import * as transform from '@playcanvas/splat-transform';
import { gunzipSync, gzipSync, unzipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { colorOf } from '../engine/splats/cpu-twin.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import { fromAxisAngle } from '../geometry/maths/quat.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import { editSplats } from '../geometry/splats/edit-splats.ts';
import { randomSplats } from '../geometry/splats/random-splats.ts';
import { strengthAt } from '../geometry/splats/splat-opacity.ts';
import { SPLAT_FORMATS } from './export-formats.ts';
import { exportObjects } from './export-objects.ts';
import { exportSplats } from './export-splats.ts';
import { openStreams, readAsset } from './open.ts';
import { assetOf, bytesOf, fileOf, open, splatsOf } from './test-files.ts';
import { expectSame } from './test-same-splats.ts';
import { randomPly, theirFiles, theirSplats, theirTable } from './test-splat-transform.ts';

const fixture = (name) => fileOf(name, readFileSync(new URL(`../formats/fixtures/${name}`, import.meta.url)));
const streamIn = async (file) => (await openStreams(assetOf(file))).streams[0];
const streamOf = (block, shDegree = 0, more = {}) => ({ count: block.count, shDegree, blocks: [block], ...more });
const written = async (format, stream, options = {}, placed?: mat4.Mat4) => ({
  path: `a.${format}`,
  blob: await exportSplats([{ stream, transform: placed }], format, options),
});
const metaOf = async (sog) => JSON.parse(Buffer.from(unzipSync(await bytesOf(sog))['meta.json']).toString());
const sorted = (values) => [...values].sort((a, b) => a - b);
const near = (values, digits = 4) => [...values].map((value) => expect.closeTo(value, digits));
const along = (positions, axis) => positions.filter((_, at) => at % 3 === axis);

/** The largest error in each column over the first `count` splats of `block`, each matched by its position. */
function worstErrors(found, block, count = block.count) {
  const worst = { positions: 0, logScales: 0, dc: 0, opacities: 0, sh: 0 };
  for (let i = 0; i < count; i++) {
    const distances = found.opacities.map((_, j) =>
      vec3.distance(vec3.at(found.positions, j), vec3.at(block.positions, i)),
    );
    const match = distances.indexOf(Math.min(...distances));
    for (const name of Object.keys(worst)) {
      const width = found[name].length / found.opacities.length;
      for (let k = 0; k < width; k++)
        worst[name] = Math.max(worst[name], Math.abs(found[name][width * match + k] - block[name][width * i + k]));
    }
  }
  return worst;
}

describe('the up axis', () => {
  const withComment = async (text) => {
    const bytes = Buffer.from(await bytesOf(fixture('nerfstudio-z-up.ply')));
    return fileOf('a.ply', Buffer.from(bytes.toString('latin1').replace('Vertical Axis: z', text), 'latin1'));
  };

  test.each([
    ['Vertical Axis: z', '+z'],
    ['Vertical axis: y', '-y'],
    ['vertical axis: X', '+x'],
    ['Vertical axis: 0.1 0.99 0', '+y'],
    ['Vertical axis: [0, 0.2, -0.9]', '-z'],
    ['Vertical axis: unknown', '-y'],
    ['Not the vertical axis: z', '-y'],
  ])('is %s: %s, and is written back', async (comment, upAxis) => {
    const file = await withComment(comment);
    expect((await open(file)).upAxis).toBe(upAxis);
    expect((await open(await written('ply', await streamIn(file), { keepsUpAxis: true }))).upAxis).toBe(upAxis);
  });

  test.each(SPLAT_FORMATS)('stays up in %s', async (format) => {
    const source = fixture('nerfstudio-z-up.ply');
    const heights = sorted(along((await splatsOf(source)).positions, 2));
    const object = { ...(await openStreams(assetOf(source))), transform: mat4.IDENTITY };
    const file = { path: `a.${format}`, blob: await exportObjects([object], format) };
    const [{ upAxis }, { positions }] = [await open(file), await splatsOf(file)];
    expect(upAxis).toBe(format.endsWith('ply') ? '+z' : '-y');
    expect(sorted(upAxis === '+z' ? along(positions, 2) : along(positions, 1).map((y) => -y))).toEqual(
      near(heights, 2),
    );
    const asGiven = await splatsOf(await written(format, await streamIn(source)));
    expect(sorted(along(asGiven.positions, 2))).toEqual(near(heights, 2));
  });

  test("is the trainers' once the user has turned it away", async () => {
    const turn = mat4.compose([0, 0, 0], fromAxisAngle([1, 0, 0], Math.PI / 2), [1, 1, 1]);
    const file = await written('ply', await streamIn(fixture('nerfstudio-z-up.ply')), { keepsUpAxis: true }, turn);
    expect((await open(file)).upAxis).toBe('-y');
  });
});

test("CloudCompare's names are splats, but a cloud that lacks one of them stays points", async () => {
  const file = fixture('cloudcompare-splats.ply');
  expect(await splatsOf(file)).toEqual(await splatsOf(fixture('nerfstudio-z-up.ply')));
  const lacking = Buffer.from(await bytesOf(file))
    .toString('latin1')
    .replace('scalar_opacity', 'scalar_density');
  expect((await open(fileOf('a.ply', Buffer.from(lacking, 'latin1')))).primitives[0].kind).toBe('points');
});

describe('SPZ', () => {
  const SYSTEMS = 'LDB RDB LUB RUB LDF RDF LUF RUF LFD RFD LFU RFU LBD RBD LBU RBU'.split(' ');
  const IN_TRAINER = { R: [1, 0, 0], L: [-1, 0, 0], D: [0, 1, 0], U: [0, -1, 0], F: [0, 0, 1], B: [0, 0, -1] };

  test('version 3 says its axes after its splats, with or without gzip', async () => {
    const file = fixture('rdf-extension-v3.spz');
    expect((await splatsOf(file)).positions).toEqual([1, 2, 3]);
    expect((await splatsOf(fileOf('a.spz', gunzipSync(await bytesOf(file))))).positions).toEqual([1, 2, 3]);
  });

  test.each([3, 4])('version %i is read in each of the 16 coordinate systems', async (version) => {
    const [file] = await theirFiles(transform.writeSpz, 'a.spz', (await randomPly(3, 3)).file, { version });
    const stored = { ...(await theirSplats(file)), count: 3 };
    const bytes = version === 3 ? gunzipSync(await bytesOf(file)) : await bytesOf(file);
    bytes[14] |= 2;
    if (version === 4) new DataView(bytes.buffer).setUint32(16, 44, true);
    const look = vec3.normalize([0.3, -0.5, 0.8]);
    /** A splat's variance along a direction. */
    const spread = ({ rotations, logScales }, splat, direction) => {
      const [w, x, y, z] = rotations.slice(4 * splat, 4 * splat + 4);
      const axes = mat4.compose([0, 0, 0], [x, y, z, w], vec3.at(logScales, splat).map(Math.exp));
      return Math.hypot(...[0, 1, 2].map((axis) => vec3.dot(mat4.column(axes, axis), direction)));
    };
    for (const [index, name] of SYSTEMS.entries()) {
      const record = new Uint8Array(Uint32Array.of(0xadbe0003, 4, index + 1).buffer);
      const parts =
        version === 3
          ? [gzipSync(Buffer.concat([bytes, record]))]
          : [bytes.subarray(0, 32), record, bytes.subarray(32)];
      const found = { ...(await splatsOf(fileOf('a.spz', ...parts))), count: 3 };
      const turn = mat4.fromColumns(...name.split('').map((letter) => IN_TRAINER[letter]), [0, 0, 0]);
      const turned = mat4.transformDirection(turn, look);
      for (let splat = 0; splat < 3; splat++) {
        expect(vec3.at(found.positions, splat), name).toEqual(
          near(mat4.transformPoint(turn, vec3.at(stored.positions, splat))),
        );
        expect(colorOf(found, splat, turned, 3), name).toEqual(near(colorOf(stored, splat, look, 3)));
        expect(spread(found, splat, turned), name).toBeCloseTo(spread(stored, splat, look), 5);
      }
    }
  });
});

describe('opacity above 1', () => {
  test('is read as splat-transform reads it', async () => {
    expect((await splatsOf(fixture('opacity-linear.ply'))).opacities).toEqual([0.5, 0.5, 0.5, 0.5]);
    const { opacities } = await splatsOf(fixture('opacity-1.5.sog'));
    expect(opacities).toEqual(
      near((await theirTable(fixture('opacity-1.5.sog'))).getColumnByName('opacity_linear').data),
    );
    expect(Math.max(...opacities)).toBeCloseTo(1.5, 2);
  });

  test('covers that many times as much, less the floor at three deviations', () => {
    const covered = (opacity) =>
      Array.from({ length: 3000 }, (_, i) => (i + 0.5) / 1000).reduce(
        (sum, r) => sum + r * (strengthAt(opacity, r) - Math.exp(-4.5)),
        0,
      );
    expect([1.1, 1.5].map((opacity) => covered(opacity) / covered(1))).toEqual(near([1.1, 1.5], 3));
  });

  test.each(SPLAT_FORMATS)('is kept in %s, or else the splat is widened to cover as much', async (format) => {
    const block = randomSplats({ count: 40, seed: 1, shDegree: 1 });
    block.opacities.fill(1.5, 20);
    const file = await written(format, streamOf(block, 1, { hasCores: true }));
    const found = await splatsOf(file);
    const keeps = format === 'ply' || format === 'sog';
    const widened = {
      ...block,
      opacities: block.opacities.map((opacity) => Math.min(1, opacity)),
      logScales: block.logScales.map((value, at) => value + (at >= 60 ? Math.log(1.5) / 2 : 0)),
    };
    const errors = worstErrors(found, keeps ? block : widened);
    expect(errors.opacities).toBeLessThan(0.006);
    expect(errors.logScales).toBeLessThan(0.04);
    if (!keeps) return;
    expectSame(found, {
      ...(await theirSplats(file)),
      opacities: (await theirTable(file)).getColumnByName('opacity_linear').data,
    });
    const sizes = (rotations) => sorted(rotations.map(Math.abs));
    const unit = await splatsOf(await written('ply', streamOf(block, 1)));
    sizes(found.rotations).forEach((size, at) => expect(Math.abs(size - sizes(unit.rotations)[at])).toBeLessThan(0.01));
  });

  test('leaves a SOG of ordinary splats at version 2', async () => {
    expect((await metaOf(await written('sog', await streamIn(fixture('opacity-linear.ply'))))).version).toBe(2);
  });
});

describe.each(['compressed.ply', 'sog', 'spz'])('in %s', (format) => {
  test('one huge splat leaves the others their size', async () => {
    const { logScales } = await splatsOf(await written(format, await streamIn(fixture('one-huge-splat.ply'))));
    expect(sorted(logScales).slice(0, 60)).toEqual(near(Array(60).fill(-3)));
    expect(logScales).toHaveLength(63);
  });

  test.each([21, 600])('outliers among %i splats cost the others little', async (count) => {
    const errorsWith = async (change) => {
      const block = randomSplats({ count, seed: 3, shDegree: 1, scales: [0.01, 0.05] });
      change(block, 3 * (count - 1));
      const file = await written(format, streamOf(block, 1));
      const found = await splatsOf(file);
      expect([found.opacities.length, (await open(file)).splats[0].count]).toEqual([count, count]);
      const theirs = await theirSplats(file);
      expect(theirs.opacities.filter((opacity) => opacity > 0).length).toBe(found.opacities.filter(Boolean).length);
      expect(theirs.rotations.every(Number.isFinite)).toBe(true);
      return worstErrors(found, block, count - 2);
    };
    const usual = await errorsWith(() => undefined);
    const changes = [
      ({ positions }, at) => positions.set([0, 300, 0], at),
      ({ positions }, at) => positions.set([1e6, 0, -1e5, 1e30, -1e30, 0], at - 3),
      ({ logScales }, at) => logScales.set([-Infinity, -60, -3, 30, 30, 30], at - 3),
      ({ dc }, at) => dc.set([-80, 0, 0, 1e4, 1e9, 0], at - 3),
      ({ sh }, at) => sh.fill(1e6, 3 * at),
    ];
    for (const change of changes) {
      const errors = await errorsWith(change);
      expect(errors.positions, String(change)).toBeLessThan(Math.max(2 * usual.positions, 5e-4));
      expect(errors.logScales, String(change)).toBeLessThan(Math.max(2 * usual.logScales, 0.03));
      for (const name of ['dc', 'sh']) expect(errors[name], String(change)).toBeLessThanOrEqual(2 * usual[name]);
    }
  });
});

test('a stray that comes first costs the others nothing on the GPU', async () => {
  const block = randomSplats({ count: 30, seed: 1 });
  const wordsOf = async () => {
    const [{ pages, origin }] = (await open(await written('ply', streamOf(block)))).splats;
    return [origin, pages[0].centers.slice(4), pages[0].shapes.slice(5)];
  };
  const usual = await wordsOf();
  for (const column of [block.positions, block.logScales, block.dc]) column.fill(1e12, 0, 3);
  expect(await wordsOf()).toEqual(usual);
});

describe('a written SOG', () => {
  test.each([0, 1, 2, 3])('of degree %i is right for any small count, and always the same', async (shDegree) => {
    for (const count of [1, 2, 3, 17, 65]) {
      const block = randomSplats({ count, seed: count, shDegree });
      const file = await written('sog', streamOf(block, shDegree));
      const found = await splatsOf(file);
      expectSame(found, await theirSplats(file));
      const errors = worstErrors(found, block);
      expect(errors).toMatchObject({
        positions: expect.closeTo(0, 4),
        logScales: 0,
        dc: 0,
        opacities: expect.closeTo(0, 2),
        sh: expect.closeTo(0, 2),
      });
      expect(await bytesOf(await written('sog', streamOf(block, shDegree)))).toEqual(await bytesOf(file));
    }
  });

  test('keeps map coordinates, though a stray lies at the origin', async () => {
    const near = randomSplats({ count: 50, seed: 1 });
    const positions = Float64Array.from(near.positions, (value, at) => (at < 147 ? value + [5e5, 4e6, 90][at % 3] : 0));
    const warnings = [];
    const file = await written('sog', streamOf({ ...near, positions }), { warn: (text) => warnings.push(text) });
    expect(worstErrors(await splatsOf(file), { ...near, positions }, 49).positions).toBeLessThan(2e-3);
    expect(warnings[0]).toMatch(/brought nearer.*: 1\./);
  });

  test('of a cropped SOG has only the SH that are left, unchanged', async () => {
    const source = await written('sog', streamOf(randomSplats({ count: 200, seed: 2, shDegree: 2 }), 2));
    const crop = { kind: 'crop', shape: 'box', matrix: mat4.translation([1, 0, 0]) };
    const [cropped] = await editSplats(async () => [await streamIn(source)], { steps: [crop] });
    const file = await written('sog', cropped);
    expect((await metaOf(file)).shN.count).toBe(cropped.count);
    const errors = worstErrors(await splatsOf(source), { ...(await splatsOf(file)), count: cropped.count });
    expect(errors).toEqual({ positions: expect.closeTo(0, 4), logScales: 0, dc: 0, opacities: 0, sh: 0 });
  });

  test('keeps its credits', async () => {
    const credits = [{ author: 'Ada', license: 'CC-BY-4.0' }];
    const file = await written('sog', streamOf(randomSplats({ count: 2, seed: 1 })), { credits });
    const { results } = await readAsset(assetOf(file), async ({ provenance }) => provenance.credits);
    expect(results).toMatchObject([credits]);
  });
});

test.each(['spz', 'splat'])('%s written again has the same values', async (format) => {
  const first = await written(format, streamOf(randomSplats({ count: 300, seed: 5, shDegree: 3 }), 3));
  const { rotations, ...rest } = await splatsOf(first);
  const again = await splatsOf(await written(format, await streamIn(first)));
  expectSame(again, rest, 1e-6);
  expectSame(again, { rotations }, 0.01);
});
