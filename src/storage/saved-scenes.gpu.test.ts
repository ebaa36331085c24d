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

function createLayout1(database) {
  const [scenes, blobs] = [
    database.createObjectStore('scenes', { keyPath: 'id' }),
    database.createObjectStore('blobs'),
  ];
  for (const scene of v1.scenes) void scenes.put(scene);
  for (const [hash, text] of Object.entries(v1.blobs)) void blobs.put(new Blob([text]), hash);
}

test('a version 1 database still opens', async () => {
  (await openDB(NAME, 1, { upgrade: createLayout1 })).close();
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

const DAY_MS = 86_400_000;

/** Saves an empty scene, which ends a state that names the file `sha256`. */
async function emptyScene(id: string, sha256: string) {
  const full = { assets: { a: { files: { 'a.obj': sha256 } } }, nodes: [{ id: 'n' }] };
  await saved.save(id, full, files(sha256));
  await saved.save(id, { assets: {} }, files(), { id: sha256, endedAt: Date.now(), isPinned: true, document: full });
  return full;
}

test('an earlier state keeps its files and its empty scene for 30 days, or until the scene is deleted', async () => {
  saved = await SavedScenes.open(NAME);
  const now = vi.spyOn(Date, 'now').mockReturnValue(0);
  const first = await emptyScene('s', 'first');
  now.mockReturnValue(29 * DAY_MS);
  await emptyScene('s', 'second');
  await emptyScene('unwanted', 'third');
  const left = async (unwanted?: string) => {
    await saved.collect(new Set(), unwanted);
    return [...(await saved.blobs(['first', 'second', 'third'])).keys()];
  };
  expect(await left('unwanted')).toEqual(['first', 'second']);
  expect(await saved.stateDocument('s', 'first')).toEqual(first);

  now.mockReturnValue(30 * DAY_MS);
  expect(await saved.states('s')).toMatchObject([{ id: 'second' }]);
  expect(await left()).toEqual(['second']);
  now.mockReturnValue(59 * DAY_MS);
  await left();
  const raw = await openDB(NAME);
  expect([await raw.count('scenes'), await raw.count('blobs')]).toEqual([0, 0]);
  raw.close();
});

test('a tab that knows only layout 1 keeps its database, and cannot collect what the states need', async () => {
  const older = await openDB(NAME, 1, { upgrade: createLayout1, blocking: () => older.close() });
  saved = await SavedScenes.open(NAME);
  const full = await emptyScene('s', 'file');
  // It deletes the rows that list no file, and then the files that no row lists.
  const rows = await older.getAll('scenes');
  for (const { id, blobs } of rows) if (blobs.length === 0) await older.delete('scenes', id);
  expect(rows.flatMap(({ blobs }) => blobs)).toEqual(expect.arrayContaining(await older.getAllKeys('blobs')));
  older.close();

  await saved.collect(new Set());
  const emptied = (await saved.list()).find(({ id }) => id === 's');
  expect(parseDocument(emptied.document).nodes).toEqual([]);
  expect(await saved.stateDocument('s', emptied.earlier.states[0].id)).toEqual(full);
  expect(await saved.blob('file')).toBeDefined();
});

test('a scene has one claim at a time', async () => {
  const claim = await claimScene('s');
  expect(await claimScene('s')).toBeUndefined();
  expect(await claimedScenes()).toContain('s');
  claim.release();
  await expect.poll(claimedScenes).not.toContain('s');
});
