import { expect, test } from 'vitest';
import { assetIdsIn, withAssetIds } from './asset-references.ts';
import { DOCUMENT_VERSION, EMPTY_SCENE, LIMITS } from './document.ts';
import v1 from './fixtures/document-v1.json';
import v2 from './fixtures/document-v2.json';
import v3 from './fixtures/document-v3.json';
import { DocumentError, NewerVersionError, parseDocument } from './parse.ts';

function changed(change) {
  const document = structuredClone(v1);
  change(document);
  return document;
}

test('a version 1 document reads back whole', () => {
  expect(parseDocument(v1)).toEqual({ ...EMPTY_SCENE, ...v1, version: DOCUMENT_VERSION });
});

test('a version 2 document reads back whole', () => {
  expect(parseDocument(v2)).toEqual({ ...EMPTY_SCENE, ...v2, version: DOCUMENT_VERSION });
});

test('a version 3 document reads back whole', () => {
  expect(parseDocument(v3)).toEqual({ ...EMPTY_SCENE, ...v3 });
});

test('a node may have 50,000 edited parts', () => {
  const parts = Object.fromEntries(Array.from({ length: 50_000 }, (_, id) => [id, { hidden: true }]));
  expect(Object.keys(parseDocument(changed((d) => (d.nodes[0].parts = parts))).nodes[0].parts)).toHaveLength(50_000);
});

test('masks, merged files and panoramas count as assets, and can be renamed', () => {
  expect(assetIdsIn(v2)).toEqual(new Set(Object.keys(v2.assets)));
  const renamed = withAssetIds(v2, new Map([['mask', 'other']]));
  expect(renamed.nodes[1].splatEdits.deleted).toEqual({ asset: 'other' });
  expect(renamed.nodes[0]).toBe(v2.nodes[0]);
  expect(() => parseDocument(renamed)).toThrow('names an asset that it does not list');
});

test('a newer version is refused as such, whatever it holds', () => {
  expect(() => parseDocument({ version: 99, layers: [] })).toThrow(NewerVersionError);
  expect(() => parseDocument({ ...v1, version: 99 })).toThrow(/newer Tessera \(format 99/);
});

test('migrations run in order, and their result is validated', () => {
  const { nodes, ...rest } = v1;
  const migrations = {
    [-1]: ({ things, ...older }) => ({ ...older, objects: things }),
    0: ({ objects, ...older }) => ({ ...older, nodes: objects }),
    1: (older) => older,
    2: (older) => older,
  };
  expect(parseDocument({ ...rest, version: -1, things: nodes }, migrations)).toEqual(parseDocument(v1));
  expect(() => parseDocument({ ...rest, version: 0, objects: [{}] }, migrations)).toThrow(/nodes\.0/);
});

test.each([null, 'text', [], {}, { version: '1' }, { version: 0 }, { version: -1e15 }])('%j is not a scene', (json) => {
  expect(() => parseDocument(json)).toThrow(/not a Tessera scene/);
});

test.each([
  [/a node has no asset/, (d) => (d.nodes[0].asset = 'constructor')],
  [/same id/, (d) => (d.nodes[1].id = 'n1')],
  [/entry is not among/, (d) => (d.assets.a1.entry = 'toString')],
  [/SHA-256/, (d) => (d.assets.a1.files['bust.obj'] = '../index.html')],
  [/a1\.url/, (d) => (d.assets.a1.url = 'javascript:void 0')],
  [/nodes\.0\.position\.1/, (d) => (d.nodes[0].position[1] = 1e300)],
  [/nodes\.0\.name/, (d) => (d.nodes[0].name = 'x'.repeat(LIMITS.nameLength + 1))],
  [/nodes\.0\.parts\.01/, (d) => (d.nodes[0].parts = { '01': { hidden: true } })],
  [/parts\.7\.move\.rotation/, (d) => (d.nodes[0].parts = { 7: { move: { position: [0, 0, 0] } } })],
  [/its own position/, (d) => (d.camera.target = d.camera.position)],
  [
    /nodes: Too big/,
    (d) => (d.nodes = Array.from({ length: LIMITS.nodes + 1 }, (_, i) => ({ ...d.nodes[0], id: `${i}` }))),
  ],
])('a damaged document names its fault: %s', (message, change) => {
  expect(() => parseDocument(changed(change))).toThrow(DocumentError);
  expect(() => parseDocument(changed(change))).toThrow(message);
});

test.each(['http://localhost:5173/a.obj', 'http://127.0.0.1/a%20b.obj?raw=1', 'http://[::1]:80/a.obj'])(
  'an asset may come from %s',
  (url) => expect(parseDocument(changed((d) => (d.assets.a1.url = url))).assets.a1.url).toBe(url),
);
