import { deleteDB, openDB } from 'idb';
import { afterEach, expect, test, vi } from 'vitest';
import { parseDocument } from '../scene/parse.ts';
import v1 from './fixtures/database-v1.json';
import { hashBlob } from './hash.ts';
import { SavedScenes } from './saved-scenes.ts';
import { claimedScenes, claimScene } from './scene-claim.ts';

const NAME = 'tessera-test';
const { document } = v1.scenes[0];
const files = (...hashes) => new Map(hashes.map((hash) => [hash, new Blob([hash])]));

let saved;

afterEach(async () => {
  vi.restoreAllMocks();
  saved?.close();
  await deleteDB(NAME);
});

test('a version 1 database still opens', async () => {
  const upgrade = (database) => {
    const [scenes, blobs] = [
      database.createObjectStore('scenes', { keyPath: 'id' }),
      database.createObjectStore('blobs'),
    ];
    for (const scene of v1.scenes) void scenes.put(scene);
    for (const [hash, text] of Object.entries(v1.blobs)) void blobs.put(new Blob([text]), hash);
  };
  (await openDB(NAME, 1, { upgrade })).close();
  saved = await SavedScenes.open(NAME);
  const hash = parseDocument((await saved.list())[0].document).assets.a1.files['triangle.obj'];
  expect(await hashBlob(await saved.blob(hash))).toBe(hash);
});

test('a save that breaks off leaves the last one whole, and none of its own files', async () => {
  saved = await SavedScenes.open(NAME);
  await saved.save('s', document, files('a'));
  await expect(saved.save('s', { assets: {}, notCloneable() {} }, files('a', 'b'))).rejects.toThrow();
  expect(await saved.list()).toMatchObject([{ document, blobs: expect.arrayContaining(['a']) }]);
  expect(await saved.blob('b')).toBeUndefined();
});

test('collecting deletes only what is empty, repeated or unwanted, and the files that nothing else names', async () => {
  saved = await SavedScenes.open(NAME);
  const now = vi.spyOn(Date, 'now');
  const scenes = {
    repeated: [{ assets: {}, camera: 1 }, files('shared', 'twice')],
    latest: [{ assets: {}, camera: 2 }, files('shared', 'twice')],
    newer: [{ assets: {}, version: 99 }, files('newer')],
    unwanted: [{ assets: {} }, files('shared', 'unwanted')],
    empty: [{ assets: {} }, files()],
    open: [{ assets: {} }, files()],
    ...Object.fromEntries(Array.from({ length: 20 }, (_, i) => [`s${i}`, [{ assets: {}, name: i }, files('shared')]])),
  };
  for (const [index, [id, content]] of Object.entries(scenes).entries()) {
    now.mockReturnValue(index);
    await saved.save(id, ...content);
  }
  await saved.collect(new Set(['open', 'unwanted']), 'unwanted');
  const ids = (await saved.list()).map(({ id }) => id);
  expect(Object.keys(scenes).filter((id) => !ids.includes(id))).toEqual(['repeated', 'unwanted', 'empty']);
  const present = await Promise.all(
    ['shared', 'twice', 'newer', 'unwanted'].map(async (hash) => !!(await saved.blob(hash))),
  );
  expect(present).toEqual([true, true, true, false]);
});

test('a scene has one claim at a time', async () => {
  const claim = await claimScene('s');
  expect(await claimScene('s')).toBeUndefined();
  expect(await claimedScenes()).toContain('s');
  claim.release();
  await expect.poll(claimedScenes).not.toContain('s');
});
