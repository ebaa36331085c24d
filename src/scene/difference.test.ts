import { expect, test } from 'vitest';
import { difference } from './difference.ts';
import { DEFAULT_POSE, EMPTY_SCENE } from './document.ts';

const manifest = (sha256: string) => ({ entry: 'a.ply', files: { 'a.ply': sha256 } });
const node = { id: 'n', name: 'scan', asset: 'a', position: [0, 0, 0], splatEdits: { deleted: 'mask' } };
const earlier = { ...EMPTY_SCENE, assets: { a: manifest('1') }, nodes: [node], camera: DEFAULT_POSE };
const withNode = (patch: object) => ({ nodes: [{ ...node, ...patch }] });

test('another camera, and another id for the same files, are no difference', () => {
  const later = { ...earlier, ...withNode({ asset: 'b' }), assets: { b: manifest('1') }, camera: {} };
  expect(difference(earlier, later)).toBeUndefined();
});

test.each([
  ['a move', withNode({ position: [1, 0, 0] }), { changed: ['scan'], settings: false, losesWork: false }],
  ['a first material', withNode({ material: {} }), { changed: ['scan'], losesWork: false }],
  ['a new note', { notes: [{ id: 'x', text: 'Look' }] }, { added: ['Look'], losesWork: false }],
  ['a unit', { unit: 'mm' }, { changed: [], settings: true, losesWork: false }],
  ['restored splats', withNode({ splatEdits: undefined }), { changed: ['scan'], losesWork: true }],
  ['another file', { assets: { a: manifest('2') } }, { changed: ['scan'], losesWork: true }],
  ['a deletion', { nodes: [] }, { removed: ['scan'], losesWork: true }],
])('%s', (_, patch, expected) => expect(difference(earlier, { ...earlier, ...patch })).toMatchObject(expected));
