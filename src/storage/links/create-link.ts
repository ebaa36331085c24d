import pLimit from 'p-limit';
import type { SceneDocument } from '../../scene/document.ts';
import { LinkError, NoStoreError } from './errors.ts';
import { formatFragment, viewOnlyLink } from './fragment.ts';
import { otherHosts } from './hosts.ts';
import { packDocument } from './packed-document.ts';
import { packFiles } from './packed-files.ts';
import { StoreClient, type StoreAccess } from './store-client.ts';
import { keyOf, ticketFor, type Ticket } from './ticket.ts';
import { sha256Of } from '../sha256.ts';

/** Mail and chat programs cut longer ones. */
export const MAX_LINK_LENGTH = 2_000;

/** With no store to shorten it, a long link is better than none, as far as every browser still opens it. */
const MAX_STORELESS_LINK_LENGTH = 64_000;

/** Hardly any file deflates well enough for more to fit in that. */
const MAX_CARRIED_BYTES = 4 * 2 ** 20;

const MAX_EDITIONS = 100;

/** As many as a browser opens connections to one host. */
const UPLOADS_AT_ONCE = 6;

export interface LinkOptions extends StoreAccess {
  /** Where the app is served, ending in a slash. */
  readonly appUrl: string;
  readonly blobByHash: (sha256: string) => Blob | undefined;
  /** Refuses an address without a store, where small files would otherwise go into the link. */
  readonly needsStore?: boolean;
  /** The maker's. Without one the link cannot be withdrawn. */
  readonly secret?: string;
  /** Is told as soon as the store holds the link, so that it can be withdrawn even if this program never finishes. */
  readonly onHeld?: (ticket: Ticket) => void;
  /** Is told when a link whose upload failed or was cancelled has been withdrawn. */
  readonly onReleased?: (ticket: Ticket) => void;
  /** The share of the upload that is done, from 0 to 1. */
  readonly onProgress?: (fraction: number) => void;
}

export interface SharedLink {
  readonly link: string;
  /** It names a loopback address, and so works only on this machine. */
  readonly localOnly: boolean;
  readonly uploadedBytes: number;
  /** Other hosts that it loads files from. */
  readonly hosts: readonly string[];
  /** False for one that needs nothing from the store. */
  readonly withdrawable: boolean;
  /** When it closes, in milliseconds since 1970. */
  readonly expiresAt?: number;
}

interface Upload {
  readonly name: string;
  readonly blob: Blob | undefined;
}

const isLoopback = (url: string): boolean => /(^|\.)localhost$|^127\.[\d.]+$|^\[::1\]$/.test(new URL(url).hostname);

/** The files that a link needs from the store, by hash. An asset that came from a URL stays there. */
export function uploadsOf(
  { assets }: SceneDocument,
  { blobByHash }: Pick<LinkOptions, 'blobByHash'>,
): Map<string, Upload> {
  const uploads = new Map<string, Upload>();
  for (const { files } of Object.values(assets).filter(({ url }) => url === undefined)) {
    for (const [name, sha256] of Object.entries(files)) uploads.set(sha256, { name, blob: blobByHash(sha256) });
  }
  return uploads;
}

/** `base` is the address of the app that the link opens. */
export const aboutLink = (document: SceneDocument, base: string): Pick<SharedLink, 'localOnly' | 'hosts'> => ({
  localOnly: isLoopback(base) || Object.values(document.assets).some(({ url }) => url !== undefined && isLoopback(url)),
  hosts: otherHosts(document, base),
});

export function checkSizes(files: ReadonlyMap<string, Upload>, { description: { maxBlobBytes } }: StoreClient): void {
  for (const { name, blob } of files.values()) {
    if (blob && blob.size > maxBlobBytes) {
      throw new LinkError(
        `${name}: its ${blob.size} bytes are more than the ${maxBlobBytes} that the share store takes.`,
      );
    }
  }
}

/** Uploads what the store lacks, and returns a link that holds the document, or its hash. */
export async function createLink(document: SceneDocument, options: LinkOptions): Promise<SharedLink> {
  const uploads = uploadsOf(document, options);
  const store = await StoreClient.connect(options.appUrl, options);
  if (!store && options.needsStore) throw new NoStoreError(`There is no share store at ${options.appUrl}.`);
  const base = store?.description.publicUrl ?? options.appUrl;
  const plain = base + formatFragment({ packed: await packDocument(document) });
  const about = { ...aboutLink(document, base), uploadedBytes: 0, withdrawable: false };
  if (uploads.size === 0 && plain.length <= MAX_LINK_LENGTH) return { ...about, link: plain };
  if (!store) return { ...about, link: await carrying(document, [...uploads.values()], base) };
  return { ...about, ...(await throughStore(document, uploads, store, options)) };
}

function contentOf({ name, blob }: Upload): Blob {
  if (!blob) throw new LinkError(`${name}: its content is no longer here. Open the file again.`);
  return blob;
}

/** With no store, the files go into the link. */
async function carrying(document: SceneDocument, uploads: readonly Upload[], appUrl: string): Promise<string> {
  const blobs = uploads.map(contentOf);
  if (blobs.reduce((sum, { size }) => sum + size, 0) <= MAX_CARRIED_BYTES) {
    const files = blobs.length > 0 ? await packFiles(blobs) : undefined;
    const link = appUrl + formatFragment({ packed: await packDocument(document), files });
    if (link.length <= MAX_STORELESS_LINK_LENGTH) return link;
  }
  const [largest] = uploads.toSorted((a, b) => contentOf(b).size - contentOf(a).size);
  throw new NoStoreError(
    `There is no share store at ${appUrl} to hold ${largest?.name ?? 'so large a scene'}, which does not fit in a link.`,
  );
}

async function throughStore(
  document: SceneDocument,
  files: ReadonlyMap<string, Upload>,
  store: StoreClient,
  options: LinkOptions,
): Promise<Pick<SharedLink, 'link' | 'uploadedBytes' | 'withdrawable'>> {
  const { publicUrl: base = options.appUrl, withdraws } = store.description;
  checkSizes(files, store);
  const secret = withdraws ? options.secret : undefined;
  for (let edition = 0; edition < MAX_EDITIONS; edition++) {
    const ticket = secret === undefined ? undefined : await ticketFor(secret, document, edition);
    const [packed, uploads] = [await packDocument(document, ticket), new Map(files)];
    let link = base + formatFragment({ packed });
    if (viewOnlyLink(link).length > MAX_LINK_LENGTH) {
      const sha256 = await sha256Of(packed);
      uploads.set(sha256, { name: 'the scene document', blob: new Blob([packed]) });
      link = base + formatFragment({ sha256 });
    }
    const hashes = [...uploads.keys()];
    const key = secret && ticket && (await keyOf(secret, ticket.salt));
    const missing = ticket && key ? await store.hold(ticket.id, key, hashes) : await store.missing(hashes);
    if (!missing) continue;
    if (ticket) options.onHeld?.(ticket);
    const wanted = [...uploads].filter(([sha256]) => missing.has(sha256));
    try {
      return { link, uploadedBytes: await upload(store, wanted, ticket?.id, options), withdrawable: !!ticket };
    } catch (error) {
      // If the store cannot be reached for this either, it releases the unfinished link by itself later.
      if (ticket && key)
        await store.withdraw(ticket.id, key).then(
          () => options.onReleased?.(ticket),
          () => undefined,
        );
      throw error;
    }
  }
  throw new LinkError(`${MAX_EDITIONS} links to this very view were withdrawn. Move the camera, and share again.`);
}

/** Returns how many bytes it has sent. */
export async function upload(
  store: StoreClient,
  uploads: readonly [sha256: string, upload: Upload][],
  link: string | undefined,
  { onProgress }: LinkOptions,
): Promise<number> {
  const queue = uploads.map(([sha256, file]) => ({ sha256, name: file.name, blob: contentOf(file) }));
  const totalBytes = queue.reduce((sum, { blob }) => sum + blob.size, 0);
  let sentBytes = 0;
  const failures: unknown[] = [];
  await pLimit(UPLOADS_AT_ONCE).map(queue, async ({ sha256, name, blob }) => {
    let ownBytes = 0;
    const report = (bytes: number): void => {
      [sentBytes, ownBytes] = [sentBytes + bytes - ownBytes, bytes];
      onProgress?.(sentBytes / Math.max(totalBytes, 1));
    };
    if (failures.length > 0) return;
    // A failure is thrown once the others have ended, so that none arrives after the link is withdrawn.
    await store.put(sha256, blob, { name, link, onSent: report }).then(
      () => report(blob.size),
      (error: unknown) => failures.push(error),
    );
  });
  if (failures.length > 0) throw failures[0];
  return totalBytes;
}
