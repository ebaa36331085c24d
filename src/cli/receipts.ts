import { createHash } from 'node:crypto';
import { mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

/*
 * Nothing in a file tells an earlier output from a source of the same name, since a source may have been exported by
 * Tessera too. An output that is written into an input folder therefore leaves a receipt in the user's cache. Without a
 * matching receipt the file counts as a source, so losing one can only cause a refusal.
 */

const RECEIPT_VERSION = 1;

function receiptPath(target: string): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const cache = XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), '.cache');
  return join(cache, 'tessera', 'outputs', createHash('sha256').update(target).digest('hex'));
}

async function receiptFor(target: string, command: string, folder: string): Promise<string> {
  const { size, mtimeNs } = await stat(target, { bigint: true });
  return JSON.stringify({ version: RECEIPT_VERSION, command, folder, file: `${size} bytes at ${mtimeNs}` });
}

/** Whether `command` wrote `target` while reading `folder`, and the file has not changed since. */
export async function hasReceipt(target: string, command: string, folder: string): Promise<boolean> {
  try {
    return (await readFile(receiptPath(target), 'utf8')) === (await receiptFor(target, command, folder));
  } catch {
    return false;
  }
}

export async function writeReceipt(target: string, command: string, folder: string): Promise<void> {
  try {
    const path = receiptPath(target);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, await receiptFor(target, command, folder));
  } catch {
    // The output is whole, so a cache that cannot be written must not fail the command.
  }
}
