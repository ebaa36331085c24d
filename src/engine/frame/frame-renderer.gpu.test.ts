import { describe, expect, test } from 'vitest';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { psnr } from '../../geometry/pictures/psnr.ts';
import * as quat from '../../geometry/maths/quat.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import { DEVICE_KINDS, testGpu } from '../gpu/test-gpu.ts';
import { sortShapes } from '../primitives/sort.ts';
import { LONG_LIST } from '../splats/blend.ts';
import { drawOnCpu } from '../splats/cpu-twin.ts';
import { DEFAULT_FRAME_SETTINGS, FrameRenderer } from './frame-renderer.ts';
import { CAMERA, testFrames } from './test-frames.ts';

describe.each(DEVICE_KINDS)('frames at $kind', async (options) => {
  const gpu = await testGpu(options);
  const { splatObject, wall, draw, expectTwin } = testFrames(gpu);

  test.each([0, 1, 2, 3])('draws SH degree %i as the CPU twin does', async (shDegree) => {
    await expectTwin([await splatObject(randomSplats({ count: 900, seed: shDegree, shDegree }))], {
      background: [0.2, 0.5, 1],
    });
  });

  test('reads SH through a palette', async () => {
    const block = randomSplats({ count: 500, seed: 1, shDegree: 2 });
    const shLabels = Uint16Array.from({ length: 500 }, (_, i) => (i * 7) % 40);
    const shPalette = block.sh.slice(0, 40 * 24);
    const expanded = { ...block, sh: block.sh.map((_, i) => shPalette[shLabels[Math.floor(i / 24)] * 24 + (i % 24)]) };
    await expectTwin([
      await splatObject(expanded, mat4.IDENTITY, { shPalette, blocks: [{ ...block, sh: undefined, shLabels }] }),
    ]);
  });

  test('scales splats and limits the SH degree', async () => {
    await expectTwin([await splatObject(randomSplats({ count: 900, seed: 2, shDegree: 3 }))], {
      splatScale: 0.4,
      maxShDegree: 1,
    });
  });

  test('sorts objects together, each under its own transform, and picks among them', async () => {
    const turn = quat.fromAxisAngle([1, 2, 3], 1);
    const objects = [
      await splatObject(
        randomSplats({ count: 400, seed: 3, shDegree: 1 }),
        mat4.compose([0.3, 0, 0], turn, [0.5, 1.5, -1]),
      ),
      await splatObject(randomSplats({ count: 400, seed: 4, shDegree: 3 })),
    ];
    const { renderer, twin } = await expectTwin(objects);
    const picked = new Set();
    for (let pixel = 5; pixel < CAMERA.width * CAMERA.height; pixel += 173) {
      const pick = await renderer.pickSplat(pixel % CAMERA.width, Math.floor(pixel / CAMERA.width));
      const expected = twin.surfaces[pixel];
      expect(pick).toEqual(expected && { object: expected.object, part: 0, viewDepth: expect.closeTo(expected.z, 4) });
      picked.add(pick?.object);
    }
    expect(picked).toEqual(new Set([0, 1, undefined]));
  });

  test('survives a NaN first splat, flat, needle-like and huge ones, and a camera inside the cloud', async () => {
    const block = randomSplats({ count: 600, seed: 5 });
    block.positions[0] = NaN;
    block.positions.set([0, 0, 0.5, 0.1, 0, 0.6, 0, 0.1, 0.9], 3);
    block.logScales.set([-1, -2, -Infinity, 5, -9, -9, 20, 20, 20], 3);
    block.opacities.set([1, 1, 0.3], 1);
    await expectTwin([await splatObject(block)], { camera: { ...CAMERA, worldFromView: mat4.IDENTITY } });
  });

  test('keeps its precision millions of units from the origin', async () => {
    const far = [4e6, -6e6, 2e6];
    const block = randomSplats({ count: 500, seed: 6 });
    const positions = Float64Array.from(block.positions, (value, i) => value + far[i % 3]);
    const camera = { ...CAMERA, worldFromView: mat4.multiply(mat4.translation(far), CAMERA.worldFromView) };
    await expectTwin([await splatObject({ ...block, positions })], { camera });
  });

  test('counts per tile, and lists no more than the splats that can reach it', async () => {
    const objects = [await splatObject(randomSplats({ count: 2500, seed: 7 }))];
    const camera = { ...CAMERA, width: 96, height: 64 };
    const { renderer, twin } = await expectTwin(objects, { camera, tileCounts: true });
    const counts = await renderer.readTileCounts();
    twin.tiles.forEach(({ reaching, touching, blended }, tile) => {
      const [listed, visited, drawn] = [0, 1, 2].map((plane) => counts[plane * twin.tiles.length + tile]);
      expect(listed).toBeGreaterThanOrEqual(reaching);
      expect(listed).toBeLessThanOrEqual(Math.min(touching, 1.03 * reaching + 2));
      expect(Math.abs(drawn - blended)).toBeLessThanOrEqual(0.002 * blended + 3);
      expect(visited).toBeGreaterThanOrEqual(drawn);
      expect(visited).toBeLessThanOrEqual(256 * listed);
    });

    const { report, pixels } = await draw(objects, { camera, renderer, heatMap: 'listed' });
    const listed = [...counts.subarray(0, twin.tiles.length)];
    expect(report.heatMapMax).toBe(Math.max(...listed));
    const greenOf = (count) =>
      pixels[4 * 16 * (Math.floor(listed.indexOf(count) / 6) * 96 + (listed.indexOf(count) % 6)) + 1];
    expect(greenOf(Math.max(...listed))).toBeGreaterThan(greenOf(Math.min(...listed)) + 100);
  });

  test('walks a long list to its end for the few pixels that stay open', async () => {
    const block = randomSplats({ count: 6000, seed: 17, scales: [0.001, 0.01] });
    const camera = { ...CAMERA, width: 32, height: 32, fx: 24, fy: 24 };
    const objects = [await splatObject({ ...block, opacities: block.opacities.map((opacity) => opacity ** 0.2) })];
    const { renderer, twin } = await expectTwin(objects, { camera, tileCounts: true });
    const counts = await renderer.readTileCounts();
    expect(Math.min(...counts.subarray(0, 4))).toBeGreaterThan(1000);
    twin.tiles.forEach(({ blended }, tile) => expect(Math.abs(counts[8 + tile] / blended - 1)).toBeLessThan(0.003));
  });

  test.runIf(options.portable)('shares a very long list among the cells of its tile', async () => {
    const block = randomSplats({ count: 10_000, seed: 18, scales: [0.001, 0.01] });
    const camera = { ...CAMERA, width: 18, height: 14, fx: 12, fy: 12 };
    const objects = [await splatObject({ ...block, opacities: block.opacities.map((opacity) => 0.1 * opacity) })];
    const { renderer, twin } = await expectTwin(objects, { camera, tileCounts: true });
    const counts = await renderer.readTileCounts();
    expect(counts[0]).toBeGreaterThan(LONG_LIST);
    expect(Math.abs(counts[4] / twin.tiles[0].blended - 1)).toBeLessThan(0.003);
    for (const [x, y] of [
      [7, 6],
      [10, 6],
      [7, 8],
      [10, 9],
    ])
      expect((await renderer.pickSplat(x, y)).viewDepth).toBeCloseTo(twin.surfaces[18 * y + x].z, 4);
  });

  test('draws splats only in the tiles of a mask', async () => {
    const objects = [await splatObject(randomSplats({ count: 900, seed: 8 }))];
    const tileMask = Uint8Array.from({ length: 7 * 5 }, (_, tile) => tile % 3);
    const whole = (await draw(objects)).pixels;
    const tileOf = (pixel) => Math.floor(pixel / CAMERA.width / 16) * 7 + Math.floor((pixel % CAMERA.width) / 16);
    expect((await draw(objects, { tileMask })).pixels).toEqual(
      whole.map((value, i) => (i % 4 === 3 || tileMask[tileOf(i >> 2)] ? value : 0)),
    );
  });

  test('blends against meshes, sample by sample', async () => {
    const cloud = await splatObject(randomSplats({ count: 900, seed: 9 }));
    const sheet = await wall(2.5, 50.5);
    const white = (await draw([sheet])).pixels[0] / 255;
    expect(white).toBeGreaterThan(0.8);
    const twinUntil = (column) =>
      drawOnCpu({
        objects: [cloud],
        camera: CAMERA,
        backdrop: (x) => (x < column ? { color: [white, white, white], z: 2.5 } : { color: [0, 0, 0], z: Infinity }),
      }).pixels;
    const [without, covered] = [twinUntil(50), twinUntil(51)];
    const expected = covered.map((value, i) => (value + without[i]) / 2);
    const { pixels } = await draw([sheet, cloud]);
    const outline = (picture) => picture.filter((_, i) => (i >> 2) % CAMERA.width === 50);
    expect(psnr(pixels, expected)).toBeGreaterThan(55);
    expect(psnr(outline(pixels), outline(expected))).toBeGreaterThan(48);
  });

  test('reports an overflow, and has room on the next frame', async () => {
    const objects = [await splatObject(randomSplats({ count: 4000, seed: 10, scales: [0.5, 1] }))];
    const renderer = new FrameRenderer(gpu);
    const request = { objects, camera: CAMERA, settings: DEFAULT_FRAME_SETTINGS };
    await renderer.prepare(request);
    expect((await renderer.draw(request).report).complete).toBe(false);
    expect((await renderer.draw(request).report).complete).toBe(true);
    expect(psnr(await renderer.readPixels(), drawOnCpu({ objects, camera: CAMERA }).pixels)).toBeGreaterThan(55);
  });

  test('gives the same bytes when small buffers force pages and regions, and refuses a tile that cannot fit', async () => {
    const objects = [
      await splatObject(randomSplats({ count: 1300, seed: 11 })),
      await splatObject(randomSplats({ count: 900, seed: 12, shDegree: 1 })),
    ];
    const whole = await draw(objects, { renderer: new FrameRenderer(gpu) });
    const cut = await draw(objects, { renderer: new FrameRenderer(gpu, { maxBufferBytes: 32 * 700 }) });
    expect(cut.report.visibleSplats).toBeGreaterThan(whole.report.visibleSplats);
    expect(cut.pixels).toEqual(whole.pixels);
    const tooSmall = new FrameRenderer(gpu, { maxBufferBytes: 32 * 100 });
    await expect(draw(objects, { renderer: tooSmall })).rejects.toThrow(/one tile.*maxStorageBufferBindingSize/);
  });

  test('draws pictures wider than one region', async () => {
    const camera = { ...CAMERA, width: 4200, height: 16, fx: 6000 };
    await expectTwin([await splatObject(randomSplats({ count: 200, seed: 13 }))], { camera });
  });

  // The app never tunes on a software GPU, where compiling every shape takes long.
  test.skipIf(gpu.adapter.software)('tunes off screen, can be interrupted, and draws the same afterwards', async () => {
    const objects = [await splatObject(randomSplats({ count: 300, seed: 16 }))];
    const { renderer, pixels } = await draw(objects);
    const { used } = gpu.memory.report();
    await expect(renderer.tune(AbortSignal.abort())).rejects.toMatchObject({ name: 'AbortError' });
    expect(gpu.tuner.isTuned(sortShapes(gpu))).toBe(false);
    await renderer.tune();
    expect(gpu.tuner.isTuned(sortShapes(gpu))).toBe(true);
    expect(gpu.memory.report().used).toBe(used);
    expect(psnr((await draw(objects, { renderer })).pixels, pixels)).toBeGreaterThan(70);
  });

  test('shows the background when no splat is in view', async () => {
    const behind = await splatObject(randomSplats({ count: 50, seed: 14 }), mat4.translation([0, 0, -20]));
    for (const objects of [[], [behind]]) {
      const { pixels } = await draw(objects, { background: [1, 0.2, 0] });
      expect(new Set(new Uint32Array(pixels.buffer))).toEqual(new Set([0xff0033ff]));
    }
  });
});
