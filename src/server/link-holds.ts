import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { blobKey, type StoreBackend } from './store-backend.ts';

/*
 * Links share blobs, so each link puts a hold on those it names, and a withdrawal deletes a blob only with its last
 * hold. Servers share no lock. Whoever takes a hold writes it and then looks for a deletion under way; whoever deletes
 * announces it and then looks for holds. At least one of the two sees the other.
 */

const RECORD_VERSION = 1;

/** The holder of a blob that came without a link. It never lets go. */
const FOR_GOOD = 'kept';
const LEAVING = '.leaving';

/** An announcement this old was left by a server that died. */
const LEAVING_EXPIRES_MS = 60_000;
const LEAVING_POLL_MS = 50;
const BLOBS_AT_ONCE = 16;

const holdKey = (hash: string, holder: string): string => `holds/${hash.slice(0, 2)}/${hash}.${holder}`;
const recordKey = (link: string): string => `links/${link}`;
const withdrawnKey = (link: string): string => `withdrawn/${link}`;

async function mapSome<Result>(hashes: readonly string[], work: (hash: string) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  for (let first = 0; first < hashes.length; first += BLOBS_AT_ONCE) {
    results.push(...(await Promise.all(hashes.slice(first, first + BLOBS_AT_ONCE).map(work))));
  }
  return results;
}

const exists = async (backend: StoreBackend, key: string): Promise<boolean> => (await backend.size(key)) !== undefined;

async function awaitDeletions(backend: StoreBackend, hash: string): Promise<void> {
  const started = Date.now();
  while (Date.now() - started < LEAVING_EXPIRES_MS) {
    const holds = await backend.list(holdKey(hash, ''));
    if (!holds.some(({ key, modifiedMs }) => key.endsWith(LEAVING) && started - modifiedMs < LEAVING_EXPIRES_MS))
      return;
    await sleep(LEAVING_POLL_MS);
  }
}

/** For a client that relies on a blob without naming a link. A blob that no link ever held needs no mark. */
export async function keepForGood(backend: StoreBackend, hash: string): Promise<void> {
  if ((await backend.list(holdKey(hash, ''))).length === 0) return;
  await backend.write(holdKey(hash, FOR_GOOD), '');
  await awaitDeletions(backend, hash);
}

/** Those of `hashes` that the store lacks. The others are kept for good. */
export async function missingForGood(backend: StoreBackend, hashes: readonly string[]): Promise<string[]> {
  const here = await mapSome(hashes, async (hash) => {
    await keepForGood(backend, hash);
    return exists(backend, blobKey(hash));
  });
  return hashes.filter((_, index) => !here[index]);
}

export const isWithdrawn = (backend: StoreBackend, link: string): Promise<boolean> =>
  exists(backend, withdrawnKey(link));

export const isHeldBy = (backend: StoreBackend, hash: string, link: string): Promise<boolean> =>
  exists(backend, holdKey(hash, link));

async function recordedBlobs(backend: StoreBackend, link: string): Promise<string[] | undefined> {
  if (!(await exists(backend, recordKey(link)))) return undefined;
  return (JSON.parse(await text(await backend.read(recordKey(link)))) as { blobs: string[] }).blobs;
}

/** Records a link, holds its blobs, and returns those that the store lacks. */
export async function holdForLink(backend: StoreBackend, link: string, hashes: readonly string[]): Promise<string[]> {
  const blobs = [...new Set([...((await recordedBlobs(backend, link)) ?? []), ...hashes])];
  await backend.write(recordKey(link), JSON.stringify({ version: RECORD_VERSION, blobs }));
  const here = await mapSome(hashes, async (hash) => {
    const cameWithoutLink =
      (await exists(backend, blobKey(hash))) && (await backend.list(holdKey(hash, ''))).length === 0;
    if (cameWithoutLink) await backend.write(holdKey(hash, FOR_GOOD), '');
    await backend.write(holdKey(hash, link), '');
    await awaitDeletions(backend, hash);
    return exists(backend, blobKey(hash));
  });
  return hashes.filter((_, index) => !here[index]);
}

/** Takes a link's hold off a blob, and deletes the blob if no other remains. */
export async function letGo(backend: StoreBackend, hash: string, link: string): Promise<void> {
  await backend.write(holdKey(hash, link + LEAVING), '');
  await backend.remove(holdKey(hash, link));
  const holds = await backend.list(holdKey(hash, ''));
  if (holds.every(({ key }) => key.endsWith(LEAVING))) await backend.remove(blobKey(hash));
  await backend.remove(holdKey(hash, link + LEAVING));
}

/** Returns whether the store knows the link. One that broke off half way is finished by asking again. */
export async function withdraw(backend: StoreBackend, link: string): Promise<boolean> {
  const blobs = await recordedBlobs(backend, link);
  if (!blobs) return isWithdrawn(backend, link);
  await backend.write(withdrawnKey(link), '');
  await mapSome(blobs, async (hash) => {
    // The record is written first, so a server that died may have left it without some of its holds.
    if ((await backend.list(holdKey(hash, link))).length > 0) await letGo(backend, hash, link);
  });
  await backend.remove(recordKey(link));
  return true;
}
