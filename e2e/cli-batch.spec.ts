import { readdir, readFile, stat } from 'node:fs/promises';
import { expect } from '@playwright/test';
import { BufferSource, EncodedPacketSink, Input, MP4 } from 'mediabunny';
import { boxObj } from './cli/files.ts';
import { test } from './cli/fixtures.ts';
import { runSample } from './manual/commands.ts';

const filesIn = async (folder) =>
  (await readdir(folder, { recursive: true })).filter((name) => /\.\w+$/.test(name)).sort();

test('a batch gives each model an output of its own, names its bad files, and then does only what is left', async ({
  cli,
}) => {
  await cli.write({
    'models/a.obj': boxObj([1, 1, 1], 'mtllib a.mtl\nusemtl red\n'),
    'models/a.mtl': 'newmtl red\nKd 1 0 0',
    'models/a.stl':
      'solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid a\n',
    'models/more/a.obj': boxObj(),
    'models/bad.obj': 'v 0 0 0\nf 1 2 9\n',
    'models/README.txt': 'Boxes',
  });
  const words = 'convert models missing.obj --each glb -o models/out';
  const { code, stderr } = await cli.run(words, { CHROME_PATH: '/no/browser' });
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(
      /Failed: missing\.obj: no such.*\nFailed: models\/bad\.obj: .*\ntessera: models\/out: 2 of 5 /,
    ),
  ]);
  expect(await filesIn(cli.path('models/out'))).toEqual(['a.obj.glb', 'a.stl.glb', 'more/a.glb']);
  expect(String(await readFile(cli.path('models/out/a.obj.glb')))).toContain('"red"');

  const { mtimeMs } = await stat(cli.path('models/out/a.obj.glb'));
  await cli.write({ 'models/bad.obj': boxObj(), 'missing.obj': boxObj() });
  await cli.succeeds(words);
  expect(await filesIn(cli.path('models/out'))).toEqual([
    'a.obj.glb',
    'a.stl.glb',
    'bad.glb',
    'missing.glb',
    'more/a.glb',
  ]);
  expect((await stat(cli.path('models/out/a.obj.glb'))).mtimeMs).toBe(mtimeMs);
  expect(await readdir(cli.path('models'))).not.toContain('.out.steps');
  await cli.fails('convert missing.obj --each obj -o .', 1, /missing\.obj: it is an input/);
});

test('a batch of remeshes shares one page, and no model is left in it for the next', async ({ cli }) => {
  await cli.write({ 'scans/a.obj': boxObj([4, 4, 4]), 'scans/b.obj': boxObj([1, 2, 3]) });
  const [{ stdout }] = await runSample(cli, 'docs/reference/cli.md#a-batch-of-models', [['512', '24 --json']]);
  expect(JSON.parse(stdout).results.map(({ output, after }) => [output, Math.round(after.mesh.volume)])).toEqual([
    ['solids/a.stl', 64],
    ['solids/b.stl', 6],
  ]);
});

test('a video in several ranges has each frame once, in order, and turns as one', async ({ cli, page }) => {
  await cli.write({ 'bust.obj': boxObj() });
  await runSample(cli, 'docs/reference/cli.md#video', [['1920x1080 --seconds 6', '96x64 --seconds 1 --fps 6']]);
  await cli.succeeds('video bust.obj --size 96x64 --seconds 1 --fps 6 --jobs 2 -o ranges.mp4');
  const [whole, ranges] = await Promise.all(['bust.mp4', 'ranges.mp4'].map((name) => readFile(cli.path(name))));
  const track = await new Input({ source: new BufferSource(ranges), formats: [MP4] }).getPrimaryVideoTrack();
  const frames = [];
  for await (const { timestamp, type } of new EncodedPacketSink(track).packets())
    frames.push([Math.round(6 * timestamp), type]);
  expect(frames).toEqual([0, 1, 2, 3, 4, 5].map((frame) => [frame, frame % 3 ? 'delta' : 'key']));

  const pixelsOf = async (bytes) => {
    const video = Object.assign(document.createElement('video'), {
      src: URL.createObjectURL(new Blob([new Uint8Array(bytes)])),
    });
    const context = new OffscreenCanvas(96, 64).getContext('2d');
    await new Promise((resolve) => (video.onloadeddata = resolve));
    const all = [];
    for (let frame = 0; frame < 6; frame++) {
      await new Promise((resolve) => Object.assign(video, { onseeked: resolve, currentTime: (frame + 0.5) / 6 }));
      context.drawImage(video, 0, 0);
      all.push([...context.getImageData(0, 0, 96, 64).data]);
    }
    return all;
  };
  const [a, b] = [await page.evaluate(pixelsOf, [...whole]), await page.evaluate(pixelsOf, [...ranges])];
  const apart = (one, other) => one.reduce((sum, value, at) => sum + Math.abs(value - other[at]), 0) / one.length;
  for (const [frame, pixels] of b.entries())
    expect(apart(pixels, a[frame])).toBeLessThan(apart(pixels, a[(frame + 1) % 6]) / 3);
  await cli.fails('video bust.obj --size 97x64 -o x.mp4', 2, /even sides/);
});
