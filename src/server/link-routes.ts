import { createHash } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { hashesInBody, isLinkId, sendHashes, sendJson } from './bodies.ts';
import { requireHttps, requireOwnOrigin } from './guards.ts';
import { HttpError, requireMethod } from './http-error.ts';
import { isWithdrawn, recordLink, withdraw } from './link-records.ts';
import { MIN_CHARGE_BYTES } from './store-backend.ts';
import { requireUploader, type Store } from './store.ts';

export const linkIsGone = (): HttpError => new HttpError(410, 'This link was withdrawn.');

/** A link's id is the start of its key's SHA-256, so the store keeps no secret. */
export function requireKey(request: IncomingMessage, link: string): void {
  const key = String(request.headers['tessera-link-key'] ?? '');
  if (createHash('sha256').update(key).digest('hex').startsWith(link)) return;
  throw new HttpError(403, 'Only whoever made this link can change it.');
}

/** Answers a request for `/links/NAME`, or throws an `HttpError`. */
export async function serveLink(
  request: IncomingMessage,
  response: ServerResponse,
  store: Store,
  link: string,
): Promise<void> {
  const { backend, quota, publicUrl } = store;
  requireMethod(request, ['GET', 'HEAD', 'PUT', 'DELETE']);
  if (!isLinkId(link)) throw new HttpError(404, 'A link is named by 32 hex digits.');

  if (request.method === 'PUT') {
    requireUploader(request, store);
    requireKey(request, link);
    if (await isWithdrawn(backend, link)) throw linkIsGone();
    const hashes = await hashesInBody(request, response);
    await quota.spending(async (charge) => {
      charge((hashes.length + 1) * MIN_CHARGE_BYTES);
      const missing = await recordLink(backend, link, hashes);
      if (!missing) throw linkIsGone();
      sendHashes(response, missing);
    });
  } else if (request.method === 'DELETE') {
    requireOwnOrigin(request, publicUrl);
    requireHttps(request, publicUrl);
    requireKey(request, link);
    if (!(await withdraw(backend, link))) throw new HttpError(404, 'The store has no such link.');
    quota.outdate();
    response.writeHead(204).end();
  } else {
    sendJson(response, { withdrawn: await isWithdrawn(backend, link) });
  }
}
