import { deleteDB, openDB } from 'idb';
import { afterEach, expect, test, vi } from 'vitest';
import { parseDocument } from '../scene/parse.ts';
import v1 from './fixtures/database-v1.json';
import { hashBlob } from './hash.ts';
import { KEPT_SCENES, SavedScenes } from './saved-scenes.ts';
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
  await expect(saved.save('s', { notCloneable() {} }, files('a', 'b'))).rejects.toThrow();
  expect(await saved.list()).toMatchObject([{ document, blobs: ['a'] }]);
  expect(await saved.blob('b')).toBeUndefined();
});

test('collecting keeps open scenes and the latest others, with their files', async () => {
  saved = await SavedScenes.open(NAME);
  const now = vi.spyOn(Date, 'now');
  for (let index = 0; index < KEPT_SCENES + 2; index++) {
    now.mockReturnValue(index);
    await saved.save(`s${index}`, index === 2 ? { version: 99 } : document, files('shared', `own${index}`));
  }
  await saved.save('empty', document, files());
  await saved.collect(new Set(['s0']));
  const ids = (await saved.list()).map(({ id }) => id);
  expect(ids).toHaveLength(KEPT_SCENES + 1);
  expect(ids.slice(-2)).toEqual(['s2', 's0']);
  const present = await Promise.all(['shared', 'own0', 'own1', 'own2'].map(async (hash) => !!(await saved.blob(hash))));
  expect(present).toEqual([true, true, false, true]);
});

test('a scene has one claim at a time', async () => {
  const claim = await claimScene('s');
  expect(await claimScene('s')).toBeUndefined();
  expect(await claimedScenes()).toContain('s');
  claim.release();
  await expect.poll(claimedScenes).not.toContain('s');
});
