import { letGo, listHolds } from './blob-holds.ts';
import { isLinkId } from './bodies.ts';
import { abandonedFlows } from './flow-routes.ts';
import { linksIn, LINKS, PENDING, settlePending, withdraw, WITHDRAWN } from './link-records.ts';
import { isMark } from './marks.ts';
import { expiredLinks, stalledUpdates, type Chore } from './scene-records.ts';
import { exists } from './store-backend.ts';
import type { Store } from './store.ts';

const SWEEP_EVERY_MS = 60_000;

/** A thorough sweep lists every hold in the store, so most sweeps are not. */
const THOROUGH_EVERY = 60;

async function* stalledLinks({ backend }: Store, sinceMs: number): AsyncGenerator<Chore> {
  for (const { key, modifiedMs } of await backend.list(PENDING)) {
    if (modifiedMs > sinceMs) continue;
    const link = key.slice(PENDING.length);
    if (isLinkId(link)) yield () => settlePending(backend, link, sinceMs);
    else if (isMark(key)) yield () => backend.remove(key);
  }
}

/** What servers were doing when they were killed. */
async function* brokenOffWork({ backend }: Store, sinceMs: number): AsyncGenerator<Chore> {
  const withdrawn = await linksIn(backend, WITHDRAWN);
  for (const link of (await linksIn(backend, LINKS)).keys())
    if (withdrawn.has(link)) yield () => withdraw(backend, link);
  for (const { key, hash, holder, modifiedMs } of await listHolds(backend)) {
    const [link] = holder.split('.');
    const isDeadMark = isMark(key) && modifiedMs <= sinceMs;
    // A recent mark of a withdrawn link stays, since its upload may be alive. Its blob need not.
    if (isDeadMark || withdrawn.has(link))
      yield async () => (await exists(backend, key)) && letGo(backend, hash, isDeadMark ? holder : link);
  }
}

/** Releases expired links, and what failed shares and killed servers have left. A chore that fails does not hold up the others. */
export async function sweep(store: Store, isThorough: boolean, onFault: (error: unknown) => void): Promise<void> {
  const sinceMs = Date.now() - store.maxStallMs;
  await store.backend.removeAbandonedUploads(isThorough).catch(onFault);
  try {
    for (const chores of [
      stalledLinks,
      expiredLinks,
      ...(isThorough ? [brokenOffWork, stalledUpdates, abandonedFlows] : []),
    ]) {
      for await (const chore of chores(store, sinceMs)) {
        await chore().catch(onFault);
        store.quota.outdate();
      }
    }
  } catch (error) {
    onFault(error);
  }
}

/** Sweeps at once and then every minute. The function that it returns stops that, and waits for a sweep under way. */
export function keepSweeping(store: Store, onFault: (error: unknown) => void): () => Promise<void> {
  let sweeps = 0;
  let sweeping: Promise<void> | undefined;
  const start = (): void => {
    sweeping ??= sweep(store, sweeps++ % THOROUGH_EVERY === 0, onFault).finally(() => (sweeping = undefined));
  };
  const timer = setInterval(start, SWEEP_EVERY_MS).unref();
  start();
  return async () => {
    clearInterval(timer);
    await sweeping;
  };
}
