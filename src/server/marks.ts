import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { withHeartbeat } from './heartbeat.ts';
import type { StoreBackend } from './store-backend.ts';

/*
 * Servers share no lock, so they announce work with marks: empty objects that exist while the work lasts. Whoever needs
 * something writes that down and then looks for a deletion under way. Whoever deletes announces it and then looks for
 * such a need. At least one of the two sees the other.
 */

/** A deletion is under way, or an upload. */
type MarkKind = 'leaving' | 'arriving';

/** The mark of a deletion that is this old was left by a server that died. */
const LEAVING_EXPIRES_MS = 60_000;
const LEAVING_POLL_MS = 50;

export const isMark = (key: string): boolean => /\.(leaving|arriving)$/.test(key);

/** Runs `work` under a mark of its own, whose key begins with `subject` and a dot. */
export async function whileMarked<T>(
  backend: StoreBackend,
  subject: string,
  kind: MarkKind,
  work: () => Promise<T>,
): Promise<T> {
  const key = `${subject}.${randomUUID()}.${kind}`;
  await backend.write(key, '');
  try {
    return await withHeartbeat(() => backend.write(key, ''), work);
  } finally {
    await backend.remove(key);
  }
}

/** Waits until no living server has announced a deletion under a key that begins with `prefix`. */
export async function awaitDeletions(backend: StoreBackend, prefix: string): Promise<void> {
  const isUnderWay = async (): Promise<boolean> =>
    (await backend.list(prefix)).some(
      ({ key, modifiedMs }) => key.endsWith('.leaving') && Math.abs(Date.now() - modifiedMs) < LEAVING_EXPIRES_MS,
    );
  while (await isUnderWay()) await sleep(LEAVING_POLL_MS);
}
