import { openAsBlob } from 'node:fs';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { open } from '../../ops/test-files.ts';
import { listZip } from './directory.ts';

test('a texture named in code page 437 is found', async () => {
  const blob = await openAsBlob(new URL('fixtures/cp437-name.zip', import.meta.url));
  expect(await open({ path: 'a.zip', blob })).toMatchObject({ warnings: [], images: [{ name: 'Tür.png' }] });
});

test.each([
  ['code page 437', 'Gr\x94\xe1e T\x81r', 'Größe Tür'],
  ['UTF-8, as macOS writes it', Buffer.from('Tür ─ 门').toString('latin1'), 'Tür ─ 门'],
  ['Windows-1252', 'T\xfcr caf\xe9', 'Tür café'],
  ['ASCII, that climbs out of the zip', '..\\a\\b.stl', '../a/b.stl'],
])('a name without the UTF-8 flag may be in %s', async (_, raw, name) => {
  const standIn = 'x'.repeat(raw.length);
  const zip = Buffer.from(zipSync({ [standIn]: new Uint8Array(1) })).toString('latin1');
  const entries = await listZip(new Blob([Buffer.from(zip.replaceAll(standIn, raw), 'latin1')]));
  expect(entries.map(({ path }) => path)).toEqual([name]);
});
