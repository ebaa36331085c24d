import { readdirSync, readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { readPng } from './cli/files.ts';
import { test } from './cli/fixtures.ts';

const FOLDER = new URL('../src/formats/obj/fixtures/', import.meta.url);
const FILES = Object.fromEntries(readdirSync(FOLDER).map((name) => [name, readFileSync(new URL(name, FOLDER))]));

/** It sees the unit square from +z, over the whole picture. */
const CAMERA = {
  width: 16,
  height: 16,
  fx: 32,
  fy: 32,
  position: [0.5, 0.5, 2],
  rotation: [
    [1, 0, 0],
    [0, -1, 0],
    [0, 0, -1],
  ],
};

test('an opacity map in a JPEG cuts out in both renderers, and in a GLB made without a browser', async ({ cli }) => {
  await cli.write({
    ...FILES,
    'leaf.mtl': 'newmtl m\nmap_Kd leaf.png\nmap_d left-half.jpg\n',
    'cameras.json': JSON.stringify([CAMERA]),
  });
  await cli.succeeds('convert leaf.obj -o leaf.glb', { CHROME_PATH: '/no/such/browser' });
  for (const input of ['leaf.obj', 'leaf.glb --mode trace --samples 1']) {
    await cli.succeeds(`render ${input} --camera cameras.json --background 1,0,1 -o view.png`);
    const { data } = await readPng(cli.path('view.png'));
    const [left, right] = [4, 12].map((x) => [...data.subarray(4 * (16 * 8 + x)).subarray(0, 3)]);
    expect(left[1]).toBeGreaterThan(Math.max(left[0], left[2]));
    expect(right).toEqual([255, 0, 255]);
  }
});

test('a remesh keeps the metal of its maps, and its credit', async ({ cli }) => {
  await cli.write({ ...FILES, 'gold.obj': `# Author: Ada\n${FILES['gold.obj'].toString()}` });
  await cli.succeeds('remesh gold.obj --resolution 16 --mode shell -o gold.glb');
  await cli.succeeds('convert gold.glb -o gold.gltf');
  const { asset, materials } = JSON.parse(readFileSync(cli.path('gold.gltf'), 'utf8'));
  expect(asset.extras).toEqual({ author: 'Ada' });
  const { metallicFactor = 1, roughnessFactor } = materials[0].pbrMetallicRoughness;
  expect([metallicFactor, roughnessFactor]).toEqual([1, expect.closeTo(0.2)]);
});
