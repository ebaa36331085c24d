import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { newSecret } from '../storage/links/ticket.ts';
import { concerning } from './errors.ts';

/** What proves that a link was made by this user: `TESSERA_SECRET`, or else a file that the first link creates. */
export async function makerSecret(): Promise<string> {
  const { TESSERA_SECRET, XDG_CONFIG_HOME, APPDATA } = process.env;
  if (TESSERA_SECRET) return TESSERA_SECRET;
  const path = join(XDG_CONFIG_HOME || APPDATA || join(homedir(), '.config'), 'tessera', 'link-secret');
  return concerning(path, async () => {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, `${newSecret()}\n`, { flag: 'wx', mode: 0o600 }).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'EEXIST') throw error;
    });
    const secret = (await readFile(path, 'utf8')).trim();
    if (!secret) throw new Error('it is empty');
    return secret;
  });
}
