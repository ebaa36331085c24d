import type { SceneDocument } from '../../scene/document.ts';
import { LinkError } from './errors.ts';
import type { LinkTarget } from './fragment.ts';
import { hashPacked, MAX_DOCUMENT_BYTES, unpackDocument } from './packed-document.ts';
import { blobUrl } from './store-client.ts';

/** The document that a link holds or names, validated. `appUrl` is where the link points. */
export async function readLink(target: LinkTarget, appUrl: string, signal?: AbortSignal): Promise<SceneDocument> {
  if ('packed' in target) return unpackDocument(target.packed);

  // The hash may name any blob in the store, however large.
  const headers = { range: `bytes=0-${MAX_DOCUMENT_BYTES - 1}` };
  const response = await fetch(blobUrl(appUrl, target.sha256), { headers, signal }).catch(() => {
    signal?.throwIfAborted();
    throw new LinkError(`This link's scene is kept at ${appUrl}, which cannot be reached.`);
  });
  if (!response.ok) {
    throw new LinkError(`The share store at ${appUrl} does not have this link's scene (HTTP ${response.status}).`);
  }
  const packed = new Uint8Array(await response.arrayBuffer());
  if ((await hashPacked(packed)) !== target.sha256) {
    throw new LinkError(`What ${appUrl} sent is not the scene that this link names: its SHA-256 differs.`);
  }
  return unpackDocument(packed);
}
