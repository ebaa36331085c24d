import type { SceneDocument } from '../../scene/document.ts';
import { MAX_INFLATED_BYTES } from './deflate.ts';
import { LinkError } from './errors.ts';
import type { LinkTarget } from './fragment.ts';
import { unpackDocument, type Unpacked } from './packed-document.ts';
import { blobUrl, isWithdrawn } from './store-client.ts';
import { sha256Of } from '../sha256.ts';

/** The document that a link holds or names, validated. `appUrl` is where the link points. */
export async function readLink(target: LinkTarget, appUrl: string, signal?: AbortSignal): Promise<SceneDocument> {
  const { document, ticket } = await unpackLink(target, appUrl, signal);
  if (ticket && (await isWithdrawn(appUrl, ticket.id, signal)))
    throw new LinkError('Whoever made this link has withdrawn it.');
  return document;
}

export async function unpackLink(target: LinkTarget, appUrl: string, signal?: AbortSignal): Promise<Unpacked> {
  if ('packed' in target) return unpackDocument(target.packed);

  // The hash may name any blob in the store, however large.
  const headers = { range: `bytes=0-${MAX_INFLATED_BYTES - 1}` };
  const response = await fetch(blobUrl(appUrl, target.sha256), { headers, signal }).catch(() => {
    signal?.throwIfAborted();
    throw new LinkError(`This link's scene is kept at ${appUrl}, which cannot be reached.`);
  });
  if (!response.ok) {
    throw new LinkError(
      `The share store at ${appUrl} does not have this link's scene (HTTP ${response.status}). It may have been withdrawn.`,
    );
  }
  const packed = new Uint8Array(await response.arrayBuffer());
  if ((await sha256Of(packed)) !== target.sha256) {
    throw new LinkError(`What ${appUrl} sent is not the scene that this link names: its SHA-256 differs.`);
  }
  return unpackDocument(packed);
}
