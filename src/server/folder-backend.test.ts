import { randomUUID } from 'node:crypto';
import { cp, readdir, readFile, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { FolderBackend } from './folder-backend.ts';
import { blobKey } from './store-backend.ts';
import { sha256Of, testFolder } from './test-server.ts';

const FIXTURE = join(import.meta.dirname, 'fixtures', 'store-v1');
const CONTENT = 'A blob of the first layout.';
const HASH = sha256Of(CONTENT);

test('reads a folder of layout 1', async () => {
  const folder = await testFolder();
  await cp(FIXTURE, folder, { recursive: true });
  const backend = await FolderBackend.open(folder);
  expect(await backend.size(blobKey(HASH))).toBe(CONTENT.length);
  expect(await text(await backend.read(blobKey(HASH), { start: 2, end: 5 }))).toBe('blob');
});

test('writes layout 1', async () => {
  const folder = await testFolder();
  await (await FolderBackend.open(folder)).write(blobKey(HASH), new Blob([CONTENT]).stream());
  const list = async (root) => (await readdir(root, { recursive: true })).filter((name) => name !== 'incoming').sort();
  expect(await list(folder)).toEqual(await list(FIXTURE));
  expect(JSON.parse(await readFile(join(folder, 'tessera-store.json'), 'utf8'))).toEqual({ version: 1 });
});

test.each([
  ['{"version": 2}', 'newer Tessera'],
  ['{"vers', 'damaged'],
  ['null', 'damaged'],
])('a folder marked %s is refused and left alone', async (layout, reason) => {
  const folder = await testFolder();
  await writeFile(join(folder, 'tessera-store.json'), layout);
  await expect(FolderBackend.open(folder)).rejects.toThrow(reason);
  expect(await readdir(folder)).toEqual(['tessera-store.json']);
});

test("clears a dead server's uploads, and neither a living one's nor anyone else's files", async () => {
  const folder = await testFolder();
  await FolderBackend.open(folder);
  const [dead, living, foreign] = [`${randomUUID()}.part`, `${randomUUID()}.part`, 'notes.txt'];
  for (const name of [dead, living, foreign]) await writeFile(join(folder, 'incoming', name), 'x');
  for (const name of [dead, foreign]) await utimes(join(folder, 'incoming', name), 0, 0);
  await FolderBackend.open(folder);
  expect((await readdir(join(folder, 'incoming'))).sort()).toEqual([living, foreign].sort());
});
