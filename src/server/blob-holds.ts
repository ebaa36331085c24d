import pLimit from 'p-limit';
import { isLinkId } from './bodies.ts';
import { awaitDeletions, isMark, whileMarked } from './marks.ts';
import { blobKey, exists, type StoreBackend, type StoredObject } from './store-backend.ts';

/*
 * Links share blobs, so each link puts a hold on those it names, and a blob is deleted only with its last hold. A blob
 * with neither holds nor marks came without a link, and stays for good.
 */

/** The holder of a blob that came without a link, once a link names it too. It never lets go. */
const FOR_GOOD = 'kept';

const BLOBS_AT_ONCE = 16;

const holdKey = (hash: string, holder: string): string => `holds/${hash.slice(0, 2)}/${hash}.${holder}`;

/** A hold on a blob, or a mark beside its holds. */
export interface Hold extends StoredObject {
  readonly hash: string;
  /** The rest of the key, after the hash. */
  readonly holder: string;
}

/** Those on one blob, or else all in the store. */
export async function listHolds(backend: StoreBackend, onHash?: string): Promise<Hold[]> {
  return (await backend.list(onHash ? holdKey(onHash, '') : 'holds/')).flatMap((object) => {
    const [, hash, holder] = /\/([0-9a-f]{64})\.(.+)$/.exec(object.key) ?? [];
    return hash ? [{ ...object, hash, holder }] : [];
  });
}

export const mapBlobs = <Result>(
  hashes: readonly string[],
  work: (hash: string) => Promise<Result>,
): Promise<Result[]> => pLimit(BLOBS_AT_ONCE).map(hashes, work);

export const isHeldBy = (backend: StoreBackend, hash: string, link: string): Promise<boolean> =>
  exists(backend, holdKey(hash, link));

/** For a client that relies on a blob without naming a link. A blob that no link ever held needs no hold. */
export async function keepForGood(backend: StoreBackend, hash: string): Promise<void> {
  if ((await listHolds(backend, hash)).length === 0) return;
  await backend.write(holdKey(hash, FOR_GOOD), '');
  await awaitDeletions(backend, holdKey(hash, ''));
}

/** Those of `hashes` that the store lacks. The others are kept for good. */
export async function missingForGood(backend: StoreBackend, hashes: readonly string[]): Promise<string[]> {
  const here = await mapBlobs(hashes, async (hash) => {
    await keepForGood(backend, hash);
    return exists(backend, blobKey(hash));
  });
  return hashes.filter((_, index) => !here[index]);
}

/** Puts a link's hold on a blob, and returns whether the store has the blob. */
export async function takeHold(backend: StoreBackend, hash: string, link: string): Promise<boolean> {
  const isHere = (): Promise<boolean> => exists(backend, blobKey(hash));
  // It looks twice, since the blob may leave with its last hold in between.
  const cameWithoutLink = (await isHere()) && (await listHolds(backend, hash)).length === 0 && (await isHere());
  if (cameWithoutLink) await backend.write(holdKey(hash, FOR_GOOD), '');
  await backend.write(holdKey(hash, link), '');
  await awaitDeletions(backend, holdKey(hash, ''));
  return isHere();
}

/** Takes a hold or a mark off a blob, and deletes the blob if no hold remains. */
export function letGo(backend: StoreBackend, hash: string, holder: string): Promise<void> {
  return whileMarked(backend, holdKey(hash, holder.split('.')[0]), 'leaving', async () => {
    await backend.remove(holdKey(hash, holder));
    if ((await listHolds(backend, hash)).every(({ key }) => isMark(key))) await backend.remove(blobKey(hash));
  });
}

/**
 * Runs the upload of a link's blob. Its mark shows that the link is making progress. If the link goes meanwhile, the mark
 * also keeps the blob from being taken for one that came without a link.
 */
export const whileArriving = <T>(
  backend: StoreBackend,
  hash: string,
  link: string,
  upload: () => Promise<T>,
): Promise<T> => whileMarked(backend, holdKey(hash, link), 'arriving', upload);

/** Deletes a blob, even one that was kept for good. Returns false, and leaves it, if a link holds it. */
export function removeUnlinked(backend: StoreBackend, hash: string): Promise<boolean> {
  return whileMarked(backend, holdKey(hash, FOR_GOOD), 'leaving', async () => {
    if ((await listHolds(backend, hash)).some(({ holder }) => isLinkId(holder))) return false;
    await backend.remove(holdKey(hash, FOR_GOOD));
    await backend.remove(blobKey(hash));
    return true;
  });
}
