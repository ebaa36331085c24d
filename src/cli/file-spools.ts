import { appendFileSync, rmSync } from 'node:fs';
import { appendFile, mkdtemp, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Spool } from '../formats/bytes/spool.ts';
import { diskBlob } from './disk-files.ts';

/** Runs `work` with spools that are files beside `output`, since the system's folder for them may lie in memory. */
export async function withFileSpools<T>(output: string, work: (spool: () => Spool) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(dirname(resolve(output)), '.tessera-'));
  let made = 0;
  const spool = (): Spool => {
    const path = join(folder, String(made++));
    return {
      add: async (bytes) => appendFileSync(path, bytes),
      close: () => appendFile(path, '').then(() => diskBlob(path)),
    };
  };
  const interrupt = (signal: NodeJS.Signals): void => {
    rmSync(folder, { recursive: true, force: true });
    process.kill(process.pid, signal);
  };
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  try {
    return await work(spool);
  } finally {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
    await rm(folder, { recursive: true, force: true });
  }
}
