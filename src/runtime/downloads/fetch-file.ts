import { messageOf } from '../../formats/format-error.ts';
import { hashBlob } from '../../storage/hash.ts';
import { blobUrl } from '../../storage/links/store-client.ts';
import type { Resolver } from '../../storage/resolve.ts';
import { download, downloadAsIs, sideFileUrl } from './download.ts';
import { followLfsPointer } from './git-lfs.ts';

/** A file comes from its URL where it has one. If it has gone from there, or changed, the store may still have it. */
export const filesFrom =
  (appUrl: string): Resolver =>
  async ({ sha256, path, manifest }, options) => {
    const fromStore = (): Promise<Blob> => download(blobUrl(appUrl, sha256), options);
    if (manifest.url === undefined) {
      return fromStore().catch((error: unknown) => {
        throw new Error(`${path}: the share store did not supply it (${messageOf(error)})`, { cause: error });
      });
    }
    try {
      const address = new URL(sideFileUrl(manifest.url, manifest.entry, path));
      const blob = await downloadAsIs(address, options);
      // A scene may have been saved with a Git LFS pointer in place of a texture, and then names the pointer's hash.
      if ((await hashBlob(blob)) === sha256) return blob;
      const data = await followLfsPointer(blob, address, (media) => downloadAsIs(media, options));
      if (data !== blob && (await hashBlob(data)) === sha256) return data;
      throw new Error(`it has changed on ${new URL(manifest.url).host} since the link was made (the SHA-256 differs)`);
    } catch (error) {
      return fromStore().catch(() => {
        throw new Error(`${path}: ${messageOf(error)}`, { cause: error });
      });
    }
  };
