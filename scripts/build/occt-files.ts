/*
 * occt-import-js is under the LGPL, so it is never bundled. Its two files lie in a folder of the app, under their own
 * names, where a user can replace them. `src/formats/cad/occt.ts` loads them from there.
 */
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { noteSource } from './licences.ts';
import { scriptAsModule } from './without-eval.ts';

export async function writeOcctFiles(appDir: string): Promise<void> {
  const dir = join(appDir, 'occt');
  const wasm = createRequire(import.meta.url).resolve('occt-import-js/dist/occt-import-js.wasm');
  await mkdir(dir, { recursive: true });
  await copyFile(wasm, join(dir, 'occt-import-js.wasm'));
  await writeFile(join(dir, 'occt-import-js.js'), await scriptAsModule('virtual:occt-import-js'));
  noteSource(wasm.replaceAll('\\', '/'));
}
