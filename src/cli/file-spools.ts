import { appendFileSync } from 'node:fs';
import { appendFile, mkdtemp } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Spool } from '../formats/bytes/spool.ts';
import { diskBlob } from './disk-files.ts';
import { temporary } from './temporary-paths.ts';

/** Runs `work` with spools that are files beside `output`, since the system's folder for them may lie in memory. */
export async function withFileSpools<T>(output: string, work: (spool: () => Spool) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(dirname(resolve(output)), '.tessera-'));
  const remove = temporary(folder);
  let made = 0;
  const spool = (): Spool => {
    const path = join(folder, String(made++));
    return {
      add: async (bytes) => appendFileSync(path, bytes),
      close: () => appendFile(path, '').then(() => diskBlob(path)),
    };
  };
  return work(spool).finally(remove);
}
