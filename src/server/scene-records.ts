import { z } from 'zod';
import { letGo, mapBlobs } from './blob-holds.ts';
import { isHash, isLinkId } from './bodies.ts';
import {
  hasMoved,
  isComplete,
  isWithdrawn,
  LINKS,
  PENDING,
  readRecord,
  recordedBlobs,
  SCENES,
  withdraw,
  writeRecord,
} from './link-records.ts';
import { find, type StoreBackend } from './store-backend.ts';
import type { Store } from './store.ts';

/*
 * A published link is an ordinary one, and a record of the scene that it shows. An update adds its blobs to the link,
 * replaces that record once they have all arrived, and then lets go of the blobs that the new scene does not name.
 */

const RECORD_VERSION = 1;
/** Empty objects named TIME.ID, by which a sweep finds the links that are due without reading every record. */
const EXPIRING = 'expiring/';
const MAX_TEXT_LENGTH = 10_000;
/** The last moment of the year 9999. */
const LATEST_MS = 253_402_300_799_999;

const hash = z.string().refine(isHash, 'must be a SHA-256');

export const publicationSchema = z.object({
  /** The blob that holds the scene's document. */
  document: hash,
  poster: hash.optional(),
  /** Its other files. */
  files: z.array(hash),
  title: z.string().max(MAX_TEXT_LENGTH),
  description: z.string().max(MAX_TEXT_LENGTH).optional(),
  /** In milliseconds since 1970. Null takes an earlier date away, and without either that date stays. */
  expiresAt: z.number().int().min(0).max(LATEST_MS).nullish(),
});

export type Publication = z.infer<typeof publicationSchema>;

export const blobsOf = ({ document, poster, files }: Publication): string[] => [
  ...new Set([document, ...(poster ? [poster] : []), ...files]),
];

export const hasExpired = ({ expiresAt }: Publication): boolean => (expiresAt ?? Infinity) <= Date.now();

/** Returns undefined for a link that shows no published scene. */
export const publicationOf = (backend: StoreBackend, link: string): Promise<Publication | undefined> =>
  readRecord<Publication>(backend, SCENES + link);

const changes = new Map<string, Promise<unknown>>();

/** So that one change of a link never lets go of what another has just found complete. */
function inTurn<Result>(link: string, change: () => Promise<Result>): Promise<Result> {
  const result = (changes.get(link) ?? Promise.resolve()).then(change);
  const done: Promise<unknown> = result
    .catch(() => undefined)
    .then(() => changes.get(link) === done && changes.delete(link));
  changes.set(link, done);
  return result;
}

async function keepOnlyPublished(backend: StoreBackend, link: string): Promise<void> {
  const [recorded = [], publication] = [await recordedBlobs(backend, link), await publicationOf(backend, link)];
  if (!publication) return;
  const kept = new Set(blobsOf(publication));
  const others = recorded.filter((blob) => !kept.has(blob));
  if (others.length === 0) return;
  await mapBlobs(others, (blob) => letGo(backend, blob, link));
  await writeRecord(backend, link, [...kept]);
}

/** Lets go of the blobs of an update that was given up. The scene stays as it is. */
export const dropUpdate = (backend: StoreBackend, link: string): Promise<void> =>
  inTurn(link, () => keepOnlyPublished(backend, link));

/** Makes a link show a scene whose blobs it holds. Returns the scene as it is recorded, or why it is not. */
export function publish(
  backend: StoreBackend,
  link: string,
  given: Publication,
): Promise<Publication | 'incomplete' | 'withdrawn'> {
  return inTurn(link, async () => {
    const before = await publicationOf(backend, link);
    if (before && hasExpired(before)) await withdraw(backend, link, 'expired');
    if (await isWithdrawn(backend, link)) return 'withdrawn';
    if (!(await isComplete(backend, link, blobsOf(given)))) return 'incomplete';
    const expiresAt = (given.expiresAt === undefined ? before : given)?.expiresAt ?? undefined;
    const publication = { ...given, expiresAt };
    if (expiresAt !== undefined) await backend.write(`${EXPIRING}${expiresAt}.${link}`, '');
    await backend.write(SCENES + link, JSON.stringify({ version: RECORD_VERSION, ...publication }));
    await backend.remove(PENDING + link);
    await keepOnlyPublished(backend, link);
    if (!(await isWithdrawn(backend, link))) return publication;
    await withdraw(backend, link);
    return 'withdrawn';
  });
}

export type Chore = () => Promise<unknown>;

/** Withdraws each link whose date has come. */
export async function* expiredLinks({ backend }: Store): AsyncGenerator<Chore> {
  for (const { key } of await backend.list(EXPIRING)) {
    const [time, link] = key.slice(EXPIRING.length).split('.');
    if (Number(time) > Date.now() || !isLinkId(link ?? '')) continue;
    yield async () => {
      const publication = await publicationOf(backend, link);
      if (publication && hasExpired(publication)) await withdraw(backend, link, 'expired');
      await backend.remove(key);
    };
  }
}

/** Drops each update that has stood still since `sinceMs`. */
export async function* stalledUpdates({ backend }: Store, sinceMs: number): AsyncGenerator<Chore> {
  for (const { key } of await backend.list(SCENES)) {
    const link = key.slice(SCENES.length);
    yield async () => {
      const [record, publication] = [await find(backend, LINKS + link), await publicationOf(backend, link)];
      if (!record || !publication || record.modifiedMs > sinceMs) return;
      const kept = new Set(blobsOf(publication));
      const added = (await recordedBlobs(backend, link))?.filter((blob) => !kept.has(blob)) ?? [];
      if (added.length > 0 && !(await hasMoved(backend, link, added, sinceMs))) await dropUpdate(backend, link);
    };
  }
}
