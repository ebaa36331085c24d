import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isSideFileOf } from '../formats/obj/write-mtl.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';
import type { ObjOptions } from '../ops/export-obj.ts';
import { checkOutput, type Output } from './outputs.ts';

/**
 * Gathers the MTL and the pictures that go beside the OBJ at `path`. Call it before looking for the inputs, as with
 * `checkOutput`, since such files may be there from an earlier run.
 */
export async function objSideFiles(
  path: string,
): Promise<NonNullable<ObjOptions['sideFiles']> & { outputs(): Promise<Output[]> }> {
  const [folder, stem] = [dirname(path), basename(path).slice(0, -'.obj'.length)];
  const check = (name: string): Promise<string> =>
    checkOutput(join(folder, name), [name.split('.').at(-1)!.toLowerCase()]);
  const earlier = (await readdir(folder).catch(() => [])).filter((name) => isSideFileOf(stem, name));
  for (const name of earlier) await check(name);
  const files: SourceFile[] = [];
  return {
    stem,
    add: (more) => files.push(...more),
    async outputs() {
      for (const file of files) if (!earlier.includes(file.path)) await check(file.path);
      return files.map((file) => ({ path: join(folder, file.path), content: file.blob }));
    },
  };
}
