import { beforeEach, expect, test, vi } from 'vitest';
import { DEFAULT_POSE, DOCUMENT_VERSION, EMPTY_SCENE } from '../../scene/document.ts';
import { isBlank } from '../../storage/saved-scenes.ts';
import { Workbench } from '../workbench.ts';
import { Autosave } from './autosave.ts';
import { openDocument } from './document.ts';
import { newScene } from './new-scene.ts';

const workbench = new Workbench();

vi.mock('../../storage/collect.ts', () => ({ collectUnused() {} }));
vi.mock('../../storage/hash.ts', () => ({ hashBlob: (blob) => blob.text() }));
vi.mock('../../storage/scene-claim.ts', () => {
  let count = 0;
  const claimScene = async (id) => ({ id, release() {} });
  const claimNewScene = () => claimScene(`new ${count++}`);
  return { claimScene, claimNewScene, claimedScenes: async () => new Set(), rememberTab() {} };
});
vi.stubGlobal('location', new URL('http://localhost/'));
vi.stubGlobal('history', { replaceState() {} });
vi.stubGlobal('document', new EventTarget());
vi.stubGlobal('navigator', { storage: { persist() {} } });

const noting = (text) => ({ ...EMPTY_SCENE, notes: [{ id: 'n', at: { point: [0, 0, 0] }, text }] });
const documentNoting = (text) => ({ version: DOCUMENT_VERSION, assets: {}, ...noting(text), camera: DEFAULT_POSE });
const alerts = () => workbench.session.getState().alerts.map(({ message }) => message);

const save = vi.fn();
const autosave = new Autosave(workbench, { save, blobs: async () => new Map() });
autosave.follow();

beforeEach(async () => {
  save.mockReset();
  workbench.history.reset();
  await workbench.jobs.idle();
  workbench.session.setState({ alerts: [] });
});

test('a scene with only a note is saved, and is not taken for an empty one', async () => {
  workbench.history.edit('Note', () => noting('mine'));
  await workbench.jobs.idle();
  const [, document] = save.mock.lastCall;
  expect(isBlank({ document, blobs: [] })).toBe(false);
  expect(isBlank({ document: { ...document, notes: [] }, blobs: [] })).toBe(true);
});

test('a link does not replace a scene whose save fails, even one that fails as the link arrives', async () => {
  workbench.history.edit('Note', () => noting('mine'));
  await workbench.jobs.idle();
  save.mockRejectedValue(new DOMException('full', 'QuotaExceededError'));
  for (const attempt of ['while it fails', 'after it has failed']) {
    await expect(openDocument(workbench, documentNoting(attempt), vi.fn())).rejects.toThrow('is not saved');
    expect(workbench.scene.notes[0].text).toBe('mine');
  }
  await newScene(workbench);
  expect(alerts().at(-1)).toMatch(/earlier scene is not saved/);
});

test('a saved scene that is being opened is never written over with the one before', async () => {
  workbench.history.edit('Note', () => noting('before'));
  await workbench.jobs.idle();
  // As while an animation plays, another save is always waiting.
  let more = 20;
  save.mockImplementation(async () => {
    if (more-- > 0) autosave.saveSoon();
  });
  await autosave.open({ id: 'recent', document: documentNoting('recent') });
  await workbench.jobs.idle();
  const written = save.mock.calls.filter(([id]) => id === 'recent').map(([, { notes }]) => notes[0].text);
  expect(new Set(written)).toEqual(new Set(['recent']));
});

test('a drag ends one state however often it is saved, and a moving camera ends none', async () => {
  workbench.history.edit('Note', () => noting('before'));
  await workbench.jobs.idle();
  save.mockClear();
  for (const text of ['a', 'b', 'c']) {
    workbench.history.edit('Drag', () => noting(text), { gesture: 'drag' });
    await autosave.flush();
  }
  workbench.history.endGesture();
  await workbench.jobs.idle();
  workbench.session.setState({ camera: { ...DEFAULT_POSE, position: [9, 9, 9] } });
  await workbench.jobs.idle();
  const ended = save.mock.calls.map(([, , , state]) => state?.document.notes[0].text);
  expect(new Set(ended)).toEqual(new Set(['before', undefined]));
  expect(ended.at(-1)).toBeUndefined();
});
