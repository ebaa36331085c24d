import { createHash, randomUUID } from 'node:crypto';
import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';

/*
 * Each upload in progress has an object in `incoming/`, which is named after the process that writes it. A server on the
 * same machine can ask whether that process still runs. Any other server goes by the object's heartbeat.
 */

export const INCOMING = 'incoming/';

const SILENT_FOR_MS = 2 * 60_000;

/** For an upload that bears no process's name, and so has no heartbeat. */
export const UNNAMED_STILL_FOR_MS = 60 * 60_000;

const PARTIAL_KEY = /^incoming\/[0-9a-f-]{36}(?:\.([0-9a-f]{16})\.(\d+))?\.part$/;

const ownKeys = new Set<string>();
let ownMachine: string | undefined;

/** Names the set of processes that share our process ids. Containers may share a host name without sharing those. */
function machine(): string {
  const describe = (): string => {
    if (process.platform !== 'linux') return hostname();
    try {
      return readFileSync('/proc/sys/kernel/random/boot_id', 'utf8') + readlinkSync('/proc/self/ns/pid');
    } catch {
      return randomUUID();
    }
  };
  return (ownMachine ??= createHash('sha256').update(describe()).digest('hex').slice(0, 16));
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

/** Runs an upload, which may keep an object under the key that it is given. */
export async function withPartialKey(upload: (key: string) => Promise<void>): Promise<void> {
  const key = `${INCOMING}${randomUUID()}.${machine()}.${process.pid}.part`;
  ownKeys.add(key);
  try {
    await upload(key);
  } finally {
    ownKeys.delete(key);
  }
}

/** False for anything in `incoming/` that is not an upload. */
export function isAbandoned({ key, modifiedMs }: { readonly key: string; readonly modifiedMs: number }): boolean {
  const [isUpload, itsMachine, pid] = PARTIAL_KEY.exec(key) ?? [];
  if (!isUpload || ownKeys.has(key)) return false;
  if (itsMachine === machine() && !isRunning(Number(pid))) return true;
  return Date.now() - modifiedMs > (itsMachine ? SILENT_FOR_MS : UNNAMED_STILL_FOR_MS);
}
