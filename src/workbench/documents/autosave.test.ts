import { beforeEach, expect, test, vi } from 'vitest';
import { DEFAULT_POSE, DOCUMENT_VERSION, EMPTY_SCENE } from '../../scene/document.ts';
import { currentScene, edit, endGesture, resetScene } from '../../scene/scene-store.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { isBlank } from '../../storage/saved-scenes.ts';
import { Autosave } from './autosave.ts';
import { openDocument } from './document.ts';
import { fitFollower } from '../fit/store.ts';
import { followScene } from '../fit/fit.ts';
import { idle } from '../idle.ts';
import { newScene } from './new-scene.ts';

vi.mock('../assets.ts', () => ({ adoptAll() {} }));
vi.mock('../../storage/collect.ts', () => ({ collectUnused() {} }));
vi.mock('../../storage/hash.ts', () => ({ hashBlob: (blob) => blob.text() }));
vi.mock('../fit/fit.ts', () => ({ followScene: vi.fn() }));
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
const alerts = () => sessionStore.getState().alerts.map(({ message }) => message);

const save = vi.fn();
const autosave = new Autosave({ save, blobs: async () => new Map() });
autosave.follow();

beforeEach(async () => {
  save.mockReset();
  resetScene();
  await idle();
  sessionStore.setState({ alerts: [], viewOnly: false });
});

test('a scene with only a note is saved, and is not taken for an empty one', async () => {
  edit('Note', () => noting('mine'));
  await idle();
  const [, document] = save.mock.lastCall;
  expect(isBlank({ document, blobs: [] })).toBe(false);
  expect(isBlank({ document: { ...document, notes: [] }, blobs: [] })).toBe(true);
});

test('a link does not replace a scene whose save fails, even one that fails as the link arrives', async () => {
  edit('Note', () => noting('mine'));
  await idle();
  save.mockRejectedValue(new DOMException('full', 'QuotaExceededError'));
  for (const attempt of ['while it fails', 'after it has failed']) {
    await expect(openDocument(documentNoting(attempt), vi.fn())).rejects.toThrow('is not saved');
    expect(currentScene().notes[0].text).toBe('mine');
  }
  await newScene();
  expect(alerts().at(-1)).toMatch(/earlier scene is not saved/);
});

test('a saved scene that is being opened is never written over with the one before', async () => {
  edit('Note', () => noting('before'));
  await idle();
  // As while an animation plays, another save is always waiting.
  let more = 20;
  save.mockImplementation(async () => {
    if (more-- > 0) autosave.saveSoon();
  });
  await autosave.open({ id: 'recent', document: documentNoting('recent') });
  await idle();
  const written = save.mock.calls.filter(([id]) => id === 'recent').map(([, { notes }]) => notes[0].text);
  expect(new Set(written)).toEqual(new Set(['recent']));
});

test('a drag ends one state however often it is saved, and a moving camera ends none', async () => {
  edit('Note', () => noting('before'));
  await idle();
  save.mockClear();
  for (const text of ['a', 'b', 'c']) {
    edit('Drag', () => noting(text), { gesture: 'drag' });
    await autosave.flush();
  }
  endGesture();
  await idle();
  sessionStore.setState({ camera: { ...DEFAULT_POSE, position: [9, 9, 9] } });
  await idle();
  const ended = save.mock.calls.map(([, , , state]) => state?.document.notes[0].text);
  expect(new Set(ended)).toEqual(new Set(['before', undefined]));
  expect(ended.at(-1)).toBeUndefined();
});

test('a page that saves nothing takes up no fit', async () => {
  resetScene({ ...EMPTY_SCENE, nodes: [{ id: 'a', fitting: true }] });
  for (const viewOnly of [true, false]) {
    sessionStore.setState({ viewOnly });
    fitFollower.request();
    await fitFollower.caughtUp();
    expect(followScene).toHaveBeenCalledTimes(viewOnly ? 0 : 1);
  }
});
