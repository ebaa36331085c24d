import { readFileSync } from 'node:fs';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { openAsset } from '../open.ts';
import { cleanAsset } from '../publish/clean-asset.ts';
import { replacementPath } from '../replaced-images.ts';
import { bytesOf, fileOf } from '../test-files.ts';

/**
 * The first release saved this project. Its four KTX2 textures have one size: "tinted" is "wood" in another colour, and
 * "flat" is nearer to what a high pass left of "stone" than "stone" is. That filter came first, then a low pass of "tinted".
 */
const project = unzipSync(readFileSync(new URL('../fixtures/ktx2-filters-v1.tessera', import.meta.url)));
const [{ entry, files: hashes }] = Object.values(
  JSON.parse(strFromU8(project['tessera-project.json'])).document.assets,
);
const files = Object.entries<string>(hashes).map(([path, hash]) => fileOf(path, project[`blobs/${hash}`]));
const [stone, tinted] = await Promise.all(files.slice(-2).map(bytesOf));
const asset = { name: entry, entry, files };

const filtersOf = ({ images }) =>
  Object.fromEntries(images.flatMap(({ name, bytes, replacementPath }) => (replacementPath ? [[name, bytes]] : [])));

test('filters of KTX2 textures that the first release stored are shown on the same textures', async () => {
  expect(filtersOf(await openAsset(asset))).toEqual({ 'tinted.ktx2': tinted, 'stone.ktx2': stone });
});

test('they are shared in place of their textures', async () => {
  const sent = await Promise.all((await cleanAsset(asset)).files.map(bytesOf));
  const isSent = (bytes) => sent.some((each) => Buffer.from(each).includes(Buffer.from(bytes)));
  const originals = ['tinted.ktx2', 'stone.ktx2'].map((name) => project[`blobs/${hashes[name]}`]);
  expect([tinted, stone, ...originals].map(isSent)).toEqual([true, true, false, false]);
});

test('a later filter takes the place of the first, which goes to no other texture', async () => {
  const path = await replacementPath((await openAsset(asset)).images[1]);
  expect(path).toBe(`.tessera/filtered/${hashes['tinted.ktx2']}.png`);
  const again = await openAsset({ ...asset, files: [...files, fileOf(path, stone)] });
  expect(filtersOf(again)).toEqual({ 'tinted.ktx2': stone, 'stone.ktx2': stone });
});
