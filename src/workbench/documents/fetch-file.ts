import { messageOf } from '../../formats/format-error.ts';
import { hashBlob } from '../../storage/hash.ts';
import { blobUrl } from '../../storage/links/store-client.ts';
import type { Resolver } from '../../storage/resolve.ts';
import { appUrl } from './address.ts';
import { download, sideFileUrl } from '../files/download.ts';

/** A file comes from its URL where it has one. If it has gone from there, or changed, the store may still have it. */
export const fetchFile: Resolver = async ({ sha256, path, manifest }, options) => {
  const fromStore = (): Promise<Blob> => download(blobUrl(appUrl(), sha256), options);
  if (manifest.url === undefined) {
    return fromStore().catch((error: unknown) => {
      throw new Error(`${path}: the share store did not supply it (${messageOf(error)})`, { cause: error });
    });
  }
  try {
    const blob = await download(sideFileUrl(manifest.url, manifest.entry, path), options);
    if ((await hashBlob(blob)) === sha256) return blob;
    throw new Error(`it has changed on ${new URL(manifest.url).host} since the link was made (the SHA-256 differs)`);
  } catch (error) {
    return fromStore().catch(() => {
      throw new Error(`${path}: ${messageOf(error)}`, { cause: error });
    });
  }
};
