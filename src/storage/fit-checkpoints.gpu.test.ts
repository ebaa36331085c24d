import { openDB } from 'idb';
import { expect, test } from 'vitest';
import {
  FITS_DATABASE_NAME,
  loadCheckpoint,
  removeCheckpoint,
  saveCheckpoint,
  type FitCheckpoint,
} from './fit-checkpoints.ts';
import fixture from './fixtures/fit-checkpoint-v1.json';

const stored = { ...fixture.checkpoint, splats: new Blob([fixture.checkpoint.splats]) };
const files = fixture.capture.map(({ path, blob }) => ({ path, blob: new Blob([blob]) }));

async function plant(node: string, checkpoint: object) {
  await loadCheckpoint('creates the database');
  const database = await openDB(FITS_DATABASE_NAME);
  await Promise.all([database.put('checkpoints', checkpoint, node), database.put('captures', files, node)]);
  database.close();
}

test('a checkpoint of version 1 is read, and a newer or damaged one is refused', async () => {
  await plant('a', stored);
  const found = (await loadCheckpoint('a'))!;
  expect({ ...found.checkpoint, splats: await found.checkpoint.splats.text() }).toEqual(fixture.checkpoint);
  expect(await found.files[0].blob.text()).toBe('{}');
  await plant('a', { ...stored, version: 2 });
  await expect(loadCheckpoint('a')).rejects.toThrow('newer Tessera');
  await plant('a', { ...stored, step: -1 });
  await expect(loadCheckpoint('a')).rejects.toThrow('damaged');
  await removeCheckpoint('a');
  expect(await loadCheckpoint('a')).toBeUndefined();
});

test('only the latest three fits are kept', async () => {
  for (const [savedAt, node] of ['c', 'b', 'd'].entries()) await plant(node, { ...stored, savedAt });
  await saveCheckpoint('e', stored as FitCheckpoint, files);
  const kept = await Promise.all(['b', 'c', 'd', 'e'].map(loadCheckpoint));
  expect(kept.map(Boolean)).toEqual([true, false, true, true]);
});
