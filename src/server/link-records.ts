import { text } from 'node:stream/consumers';
import { isHeldBy, letGo, listHolds, mapBlobs, takeHold } from './blob-holds.ts';
import { isLinkId } from './bodies.ts';
import { awaitDeletions, whileMarked } from './marks.ts';
import { blobKey, exists, find, type StoreBackend } from './store-backend.ts';

/*
 * A link begins as pending. It stays for good once all its blobs have arrived, is released if its upload stalls before
 * that, and can be withdrawn at any time. Only a withdrawal bars its id from being used again.
 */

const RECORD_VERSION = 1;

export const LINKS = 'links/';
export const PENDING = 'pending/';
export const WITHDRAWN = 'withdrawn/';
export const SCENES = 'scenes/';

/** Why a link no longer opens. The object of one that has expired holds that word, and any other is empty. */
export type Ending = 'withdrawn' | 'expired';

export const isWithdrawn = (backend: StoreBackend, link: string): Promise<boolean> => exists(backend, WITHDRAWN + link);

/** The ids in one of those folders, each with the time when it was written. */
export async function linksIn(backend: StoreBackend, folder: string): Promise<Map<string, number>> {
  const found = (await backend.list(folder)).map(
    ({ key, modifiedMs }) => [key.slice(folder.length), modifiedMs] as const,
  );
  return new Map(found.filter(([name]) => isLinkId(name)));
}

export async function endingOf(backend: StoreBackend, link: string): Promise<Ending | undefined> {
  const size = await backend.size(WITHDRAWN + link);
  if (size === undefined) return undefined;
  return size > 0 ? 'expired' : 'withdrawn';
}

/** Returns undefined if there is none. */
export async function readRecord<Value>(backend: StoreBackend, key: string): Promise<Value | undefined> {
  if (!(await exists(backend, key))) return undefined;
  try {
    return JSON.parse(await text(await backend.read(key))) as Value;
  } catch (error) {
    if (error instanceof SyntaxError) throw new Error(`${key} is damaged`, { cause: error });
    // Another server may have just removed it.
    if (await exists(backend, key)) throw error;
    return undefined;
  }
}

/** Undefined for a link that the store has no record of. */
export const recordedBlobs = async (backend: StoreBackend, link: string): Promise<string[] | undefined> =>
  (await readRecord<{ blobs: string[] }>(backend, LINKS + link))?.blobs;

export const writeRecord = (backend: StoreBackend, link: string, blobs: readonly string[]): Promise<void> =>
  backend.write(LINKS + link, JSON.stringify({ version: RECORD_VERSION, blobs }));

export async function isComplete(backend: StoreBackend, link: string, blobs: readonly string[]): Promise<boolean> {
  const here = await mapBlobs(
    blobs,
    async (hash) => (await isHeldBy(backend, hash, link)) && exists(backend, blobKey(hash)),
  );
  return here.every(Boolean);
}

/** The record goes after the holds, so that work which breaks off can be taken up again. */
async function forget(backend: StoreBackend, link: string, blobs: readonly string[]): Promise<void> {
  await backend.remove(SCENES + link);
  await mapBlobs(blobs, async (hash) => {
    // The record is written first, so a server that died may have left it without some of its holds.
    if ((await listHolds(backend, hash)).some(({ holder }) => holder.startsWith(link)))
      await letGo(backend, hash, link);
  });
  await backend.remove(LINKS + link);
  await backend.remove(PENDING + link);
}

/** Starts a pending link's time afresh. */
export async function noteProgress(backend: StoreBackend, link: string): Promise<void> {
  if (!(await exists(backend, PENDING + link))) return;
  await backend.write(PENDING + link, '');
  if (await isWithdrawn(backend, link)) await backend.remove(PENDING + link);
}

/** Records a link, holds its blobs, and returns those that the store lacks. Returns undefined if it was withdrawn meanwhile. */
export async function recordLink(
  backend: StoreBackend,
  link: string,
  hashes: readonly string[],
): Promise<string[] | undefined> {
  await noteProgress(backend, link);
  await awaitDeletions(backend, `${PENDING + link}.`);
  const recorded = await recordedBlobs(backend, link);
  const blobs = [...new Set([...(recorded ?? []), ...hashes])];
  const grows = blobs.length !== recorded?.length;
  if (!recorded) await backend.write(PENDING + link, '');
  // A link that has been complete may be in use, whatever becomes of the blobs that are added to it.
  else if (grows && (await isComplete(backend, link, recorded))) await backend.remove(PENDING + link);
  if (grows) await writeRecord(backend, link, blobs);

  const here = await mapBlobs(hashes, (hash) => takeHold(backend, hash, link));
  if (!(await isWithdrawn(backend, link))) return hashes.filter((_, index) => !here[index]);
  await forget(backend, link, blobs);
  return undefined;
}

/** Returns whether the store knows the link. One that broke off half way is finished by asking again. */
export async function withdraw(backend: StoreBackend, link: string, ending: Ending = 'withdrawn'): Promise<boolean> {
  const blobs = await recordedBlobs(backend, link);
  const isKnown = blobs ?? ((await exists(backend, PENDING + link)) || (await exists(backend, SCENES + link)));
  if (!isKnown) return isWithdrawn(backend, link);
  if (!(await isWithdrawn(backend, link))) await backend.write(WITHDRAWN + link, ending === 'expired' ? ending : '');
  await forget(backend, link, blobs ?? []);
  return true;
}

/** Whether any of these blobs of a link has come, or has been on its way, since `sinceMs`. */
export async function hasMoved(
  backend: StoreBackend,
  link: string,
  blobs: readonly string[],
  sinceMs: number,
): Promise<boolean> {
  const moved = await mapBlobs(blobs, async (hash) => {
    const marks = (await listHolds(backend, hash)).filter(
      ({ holder }) => holder.startsWith(link) && holder.endsWith('.arriving'),
    );
    // An upload's mark goes only after its blob has come, so in this order one of the two is seen.
    return [...marks, await find(backend, blobKey(hash))].some((object) => object && object.modifiedMs > sinceMs);
  });
  return moved.includes(true);
}

/** Ends a link's time as a pending one: it stays if it is complete, and is released if nothing has moved since `sinceMs`. */
export function settlePending(backend: StoreBackend, link: string, sinceMs: number): Promise<void> {
  return whileMarked(backend, PENDING + link, 'leaving', async () => {
    const pending = await find(backend, PENDING + link);
    if (!pending || pending.modifiedMs > sinceMs) return;
    const blobs = await recordedBlobs(backend, link);
    if (blobs && (await isComplete(backend, link, blobs))) await backend.remove(PENDING + link);
    else if (!(await hasMoved(backend, link, blobs ?? [], sinceMs))) await forget(backend, link, blobs ?? []);
  });
}
