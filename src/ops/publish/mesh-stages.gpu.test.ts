import { expect, test } from 'vitest';
import { seededRandom } from '../../geometry/maths/random.ts';
import { elementCount } from '../../geometry/meshes/mesh.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { openAsset } from '../open.ts';
import { meshesForViewer } from './viewer-meshes.ts';

const SIDE = 200;

/** A wavy sheet in two parts, with a picture of noise. */
async function sheet(): Promise<SourceFile[]> {
  const lines = ['mtllib a.mtl', 'usemtl noise'];
  for (let at = 0; at < SIDE ** 2; at++) {
    const [u, v] = [(at % SIDE) / (SIDE - 1), Math.floor(at / SIDE) / (SIDE - 1)];
    lines.push(`v ${u} ${0.1 * Math.sin(9 * u) * Math.cos(7 * v)} ${v}`, `vt ${u} ${v}`);
  }
  for (let at = 1; at <= SIDE * (SIDE - 1); at++) {
    if (at === 1 || at === SIDE ** 2 / 2 + 1) lines.push(`o half${at}`);
    if (at % SIDE > 0) lines.push(`f ${[at, at + SIDE, at + SIDE + 1, at + 1].map((i) => `${i}/${i}`).join(' ')}`);
  }
  const [canvas, random] = [new OffscreenCanvas(800, 800), seededRandom(1)];
  const pixels = new Uint8ClampedArray(4 * 800 ** 2).map((_, at) => (at % 4 === 3 ? 255 : 256 * random()));
  canvas.getContext('2d')!.putImageData(new ImageData(pixels, 800), 0, 0);
  return [
    { path: 'a.obj', blob: new Blob([lines.join('\n')]) },
    { path: 'a.mtl', blob: new Blob(['newmtl noise\nmap_Kd noise.png']) },
    { path: 'noise.png', blob: await canvas.convertToBlob() },
  ];
}

test('a large mesh gets a coarse stage and one with small textures, each with its parts and its shape', async () => {
  const asset = { name: 'a.obj', entry: 'a.obj', files: await sheet() };
  const { files, stages = [] } = await meshesForViewer({ asset, withStages: true });
  const whole = { entry: files[0].path, files: files.map(({ path }) => path) };
  const found = [];
  for (const { entry, files: paths } of [...stages, whole]) {
    const own = files.filter(({ path }) => paths.includes(path));
    const { parts, primitives, images, warnings } = await openAsset({ name: entry, entry, files: own });
    const { width } = await createImageBitmap(new Blob([images[0].bytes]));
    const triangles = primitives.reduce((sum, primitive) => sum + elementCount(primitive), 0);
    found.push([triangles, width]);
    expect([warnings, parts.map(({ name }) => name)]).toEqual([
      [],
      (await openAsset(asset)).parts.map(({ name }) => name),
    ]);
    for (const { positions } of primitives)
      for (let at = 0; at < positions.length; at += 300)
        expect(positions[at + 1]).toBeCloseTo(0.1 * Math.sin(9 * positions[at]) * Math.cos(7 * positions[at + 2]), 3);
  }
  const all = 2 * (SIDE - 1) ** 2;
  expect(found).toEqual([
    [expect.toSatisfy((count: number) => count < all / 3), 64],
    [all, 64],
    [all, 800],
  ]);
  expect(files.filter(({ path }) => path.endsWith('.bin'))).toHaveLength(1);
});
