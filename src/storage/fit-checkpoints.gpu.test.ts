import { deleteDB, openDB } from 'idb';
import { expect, test } from 'vitest';
import { collectUnused } from './collect.ts';
import {
  checkpointedNodes,
  FITS_DATABASE_NAME,
  loadCheckpoint,
  removeCheckpoint,
  saveCheckpoint,
  type FitCheckpoint,
} from './fit-checkpoints.ts';
import fixture from './fixtures/fit-checkpoint-v1.json';
import second from './fixtures/fit-checkpoint-v2.json';
import { SavedScenes } from './saved-scenes.ts';
import { claimFit } from './scene-claim.ts';

const stored = { ...fixture.checkpoint, splats: new Blob([fixture.checkpoint.splats]) };
const files = fixture.capture.map(({ path, blob }) => ({ path, blob: new Blob([blob]) }));

async function plant(node: string, checkpoint: object) {
  await loadCheckpoint('creates the database');
  const database = await openDB(FITS_DATABASE_NAME);
  await Promise.all([database.put('checkpoints', checkpoint, node), database.put('captures', files, node)]);
  database.close();
}

test('checkpoints of versions 1 and 2 are read and keep their version, and a newer or damaged one is refused', async () => {
  await plant('a', stored);
  const found = (await loadCheckpoint('a'))!;
  expect({ ...found.checkpoint, splats: await found.checkpoint.splats.text() }).toEqual(fixture.checkpoint);
  expect(await found.files[0].blob.text()).toBe('{}');
  await saveCheckpoint('a', stored as FitCheckpoint, files);
  expect((await loadCheckpoint('a'))!.checkpoint.version).toBe(1);
  await plant('a', { ...second.checkpoint, splats: stored.splats });
  expect((await loadCheckpoint('a'))!.checkpoint).toMatchObject({ version: 2, step: second.checkpoint.step });
  await plant('a', { ...stored, version: 3 });
  await expect(loadCheckpoint('a')).rejects.toThrow('newer Tessera');
  await plant('a', { ...stored, step: -1 });
  await expect(loadCheckpoint('a')).rejects.toThrow('damaged');
  await removeCheckpoint('a');
  expect(await loadCheckpoint('a')).toBeUndefined();
});

test('a checkpoint and its photos stay for as long as a scene, an earlier state or a tab needs them', async () => {
  const saved = await SavedScenes.open('tessera-fits-test');
  const fitting = (...ids) => ({ assets: {}, nodes: ids.map((id) => ({ id, fitting: true })) });
  const nodes = ['a', 'b', 'c', 'd', 'deleted', 'running', 'unknown'];
  for (const node of nodes) await saveCheckpoint(node, stored as FitCheckpoint, files);
  expect(await checkpointedNodes()).toEqual(nodes);

  for (const node of 'abcd') await saved.save(node, fitting(node), new Map());
  await saved.save('copy', fitting('a', 'b'), new Map());
  const ended = { id: 'state', endedAt: Date.now(), isPinned: true, document: fitting('deleted') };
  await saved.save('emptied', fitting(), new Map(), ended);
  const claim = await claimFit('running');
  await collectUnused(saved, 'a');
  expect(await checkpointedNodes()).toEqual(nodes.slice(0, -1));

  for (const scene of ['copy', 'emptied']) await collectUnused(saved, scene);
  const database = await openDB(FITS_DATABASE_NAME);
  for (const store of ['checkpoints', 'captures'])
    expect(await database.getAllKeys(store)).toEqual(['b', 'c', 'd', 'running']);
  claim.release();
  for (const opened of [database, saved]) opened.close();
  await Promise.all([deleteDB('tessera-fits-test'), deleteDB(FITS_DATABASE_NAME)]);
});
