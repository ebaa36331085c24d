import { listHolds } from './blob-holds.ts';
import { isHash, isLinkId } from './bodies.ts';
import { linksIn, LINKS, recordedBlobs } from './link-records.ts';
import type { StoreBackend } from './store-backend.ts';

export interface ListedLink {
  readonly id: string;
  readonly madeAt: Date;
  /** All that it names. */
  readonly files: number;
  /** Of the files that have arrived. One that several links share counts for each. */
  readonly bytes: number;
  readonly complete: boolean;
}

export interface ListedBlob {
  readonly sha256: string;
  readonly storedAt: Date;
  readonly bytes: number;
}

export interface Inventory {
  readonly links: ListedLink[];
  /** Those that no link holds. */
  readonly blobs: ListedBlob[];
}

/** What a store holds, oldest first. It changes nothing. */
export async function takeInventory(backend: StoreBackend): Promise<Inventory> {
  // Blobs are listed before holds: a link that is being made then never shows its blobs as loose ones.
  const stored = new Map<string, ListedBlob>();
  for (const { key, bytes, modifiedMs } of await backend.list('blobs/')) {
    const sha256 = key.slice(key.lastIndexOf('/') + 1);
    if (isHash(sha256)) stored.set(sha256, { sha256, storedAt: new Date(modifiedMs), bytes });
  }
  const held = new Set((await listHolds(backend)).filter(({ holder }) => isLinkId(holder)).map(({ hash }) => hash));

  const links: ListedLink[] = [];
  for (const [id, madeMs] of await linksIn(backend, LINKS)) {
    const named = await recordedBlobs(backend, id);
    if (!named) continue;
    const arrived = named.flatMap((hash) => stored.get(hash) ?? []);
    const bytes = arrived.reduce((sum, blob) => sum + blob.bytes, 0);
    links.push({ id, madeAt: new Date(madeMs), files: named.length, bytes, complete: arrived.length === named.length });
  }
  return {
    links: links.sort((a, b) => +a.madeAt - +b.madeAt),
    blobs: [...stored.values()].filter(({ sha256 }) => !held.has(sha256)).sort((a, b) => +a.storedAt - +b.storedAt),
  };
}
