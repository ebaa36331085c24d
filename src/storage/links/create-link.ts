import type { SceneDocument } from '../../scene/document.ts';
import { LinkError, NoStoreError } from './errors.ts';
import { formatFragment } from './fragment.ts';
import { hashPacked, packDocument } from './packed-document.ts';
import { StoreClient, type StoreAccess } from './store-client.ts';

/** Mail and chat programs cut longer ones. */
export const MAX_LINK_LENGTH = 2_000;

/** With no store to shorten it, a long link is better than none, as far as every browser still opens it. */
const MAX_STORELESS_LINK_LENGTH = 64_000;

export interface LinkOptions extends StoreAccess {
  /** Where the app is served, ending in a slash. */
  readonly appUrl: string;
  readonly blobByHash: (sha256: string) => Blob | undefined;
  /** The share of the upload that is done, from 0 to 1. */
  readonly onProgress?: (fraction: number) => void;
}

export interface SharedLink {
  readonly link: string;
  /** It names a loopback address, and so works only on this machine. */
  readonly localOnly: boolean;
  readonly uploadedBytes: number;
}

interface Upload {
  readonly name: string;
  readonly blob: Blob | undefined;
}

const isLoopback = (url: string): boolean => /(^|\.)localhost$|^127\.[\d.]+$|^\[::1\]$/.test(new URL(url).hostname);

/** Uploads what the store lacks, and returns the link. An asset that came from a URL stays there. */
export async function createLink(document: SceneDocument, options: LinkOptions): Promise<SharedLink> {
  const manifests = Object.values(document.assets);
  const uploads = new Map<string, Upload>();
  for (const { files } of manifests.filter(({ url }) => url === undefined)) {
    for (const [name, sha256] of Object.entries(files)) uploads.set(sha256, { name, blob: options.blobByHash(sha256) });
  }

  const store = await StoreClient.connect(options.appUrl, options);
  const base = store?.description.publicUrl ?? options.appUrl;
  const packed = await packDocument(document);
  let link = base + formatFragment({ packed });
  if (store && link.length > MAX_LINK_LENGTH) {
    const sha256 = await hashPacked(packed);
    uploads.set(sha256, { name: 'the scene document', blob: new Blob([packed]) });
    link = base + formatFragment({ sha256 });
  }
  if (!store && (uploads.size > 0 || link.length > MAX_STORELESS_LINK_LENGTH)) {
    const [first] = uploads.values();
    throw new NoStoreError(
      `There is no share store at ${options.appUrl} to hold ${first?.name ?? 'so large a scene'}. "tessera serve" runs Tessera with one; without it, a link can only name files that were opened from a URL.`,
    );
  }

  return {
    link,
    localOnly: isLoopback(base) || manifests.some(({ url }) => url !== undefined && isLoopback(url)),
    uploadedBytes: store ? await uploadMissing(store, uploads, options) : 0,
  };
}

async function uploadMissing(
  store: StoreClient,
  uploads: Map<string, Upload>,
  { onProgress }: LinkOptions,
): Promise<number> {
  const missing = await store.missing([...uploads.keys()]);
  const { maxBlobBytes } = store.description;
  // All are checked before the first is sent.
  const queue = [...uploads]
    .filter(([sha256]) => missing.has(sha256))
    .map(([sha256, { name, blob }]) => {
      if (!blob) throw new LinkError(`${name}: its content is no longer here. Open the file again.`);
      if (blob.size > maxBlobBytes) {
        throw new LinkError(
          `${name}: its ${blob.size} bytes are more than the ${maxBlobBytes} that the share store takes.`,
        );
      }
      return { sha256, name, blob };
    });

  const totalBytes = queue.reduce((sum, { blob }) => sum + blob.size, 0);
  let sentBytes = 0;
  for (const { sha256, name, blob } of queue) {
    const report = (bytes: number): void => onProgress?.((sentBytes + bytes) / Math.max(totalBytes, 1));
    await store.put(sha256, blob, name, report);
    report(blob.size);
    sentBytes += blob.size;
  }
  return totalBytes;
}
