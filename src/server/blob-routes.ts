import { createHash } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { isHeldBy, keepForGood, letGo, missingForGood, whileArriving } from './blob-holds.ts';
import { cappedBody, hashesInBody, isHash, isLinkId, sendHashes } from './bodies.ts';
import { HttpError, requireMethod } from './http-error.ts';
import { isWithdrawn, noteProgress } from './link-records.ts';
import { linkIsGone } from './link-routes.ts';
import { sendContent } from './send-content.ts';
import { blobKey, exists, MIN_CHARGE_BYTES } from './store-backend.ts';
import { requireUploader, type Store } from './store.ts';

/** Anyone may have uploaded a blob, and it is served from the app's origin: each of these stops it running as a page. */
export const BLOB_HEADERS = {
  'content-type': 'application/octet-stream',
  'content-disposition': 'attachment',
  'content-security-policy': "default-src 'none'; sandbox",
  'cross-origin-resource-policy': 'same-origin',
  // The page keeps its own copy by hash, and an uploader's HEAD must learn what the store holds now.
  'cache-control': 'no-cache',
};

/** Answers a request for `/blobs/NAME`, or throws an `HttpError`. */
export async function serveBlob(
  request: IncomingMessage,
  response: ServerResponse,
  store: Store,
  name: string,
): Promise<void> {
  const { backend } = store;
  if (name === 'missing' && request.method === 'POST') {
    requireUploader(request, store);
    return sendHashes(response, await missingForGood(backend, await hashesInBody(request, response)));
  }

  requireMethod(request, ['GET', 'HEAD', 'PUT']);
  if (request.method === 'PUT') return putBlob(request, response, store, name);
  const size = isHash(name) ? await backend.size(blobKey(name)) : undefined;
  if (size === undefined) throw new HttpError(404, 'The store has no such blob.');
  await sendContent(request, response, {
    size,
    etag: name,
    headers: BLOB_HEADERS,
    read: (range) => backend.read(blobKey(name), range),
  });
}

const notNamed = (): HttpError =>
  new HttpError(409, 'That link does not name this blob. If its upload stood still for long, make the link again.');

async function putBlob(request: IncomingMessage, response: ServerResponse, store: Store, hash: string): Promise<void> {
  requireUploader(request, store);
  if (!isHash(hash)) throw new HttpError(400, 'A blob is named by its SHA-256: 64 hex digits.');
  const link = request.headers['tessera-link']?.toString();
  try {
    if (link === undefined) await putForGood(request, response, store, hash);
    else await putForLink(request, response, store, hash, link);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw code === 'ENOSPC' || code === 'EDQUOT' ? new HttpError(507, "The store's disk is full.") : error;
  }
}

function confirm(response: ServerResponse, isNew: boolean): void {
  response.writeHead(isNew ? 201 : 200, { 'content-length': 0 }).end();
}

async function putForGood(
  request: IncomingMessage,
  response: ServerResponse,
  store: Store,
  hash: string,
): Promise<void> {
  const { backend } = store;
  await keepForGood(backend, hash);
  const isNew = !(await exists(backend, blobKey(hash)));
  await receiveBlob(request, response, store, { hash, isNew });
  // Links may have come and gone during the upload.
  await keepForGood(backend, hash);
  confirm(response, isNew);
}

async function putForLink(
  request: IncomingMessage,
  response: ServerResponse,
  store: Store,
  hash: string,
  link: string,
): Promise<void> {
  const { backend } = store;
  if (!isLinkId(link)) throw notNamed();
  const [isNamed, isHere] = await Promise.all([isHeldBy(backend, hash, link), exists(backend, blobKey(hash))]);
  if (!isNamed) throw notNamed();
  await whileArriving(backend, hash, link, async () => {
    await receiveBlob(request, response, store, { hash, isNew: !isHere }).catch(async (error: unknown) => {
      // The client gets the full time to try again. The upload's own failure is the one worth telling.
      await noteProgress(backend, link).catch(() => undefined);
      throw error;
    });
    // If the hold is still there, a withdrawal that is under way will find the blob.
    if (await isHeldBy(backend, hash, link)) return confirm(response, !isHere);
    await letGo(backend, hash, link);
    throw (await isWithdrawn(backend, link)) ? linkIsGone() : notNamed();
  });
}

export async function receiveBlob(
  request: IncomingMessage,
  response: ServerResponse,
  { backend, quota, maxBlobBytes }: Store,
  { hash, isNew, key = blobKey(hash) }: { hash: string; isNew: boolean; key?: string },
): Promise<void> {
  const body = verified(cappedBody(request, response, maxBlobBytes), hash);
  // The length of a body that is too large is for `cappedBody` to refuse.
  const declaredBytes = Number(request.headers['content-length'] ?? 0);
  const advanceBytes = declaredBytes > maxBlobBytes ? 0 : Math.max(declaredBytes, MIN_CHARGE_BYTES);
  if (isNew) await quota.spending((charge) => backend.write(key, charged(body, advanceBytes, charge)));
  else await backend.write(key, body);
}

/** Passes the chunks on. Charges `advanceBytes` before the first, and whatever goes beyond that as it comes. */
async function* charged(
  chunks: AsyncIterable<Uint8Array>,
  advanceBytes: number,
  charge: (bytes: number) => void,
): AsyncGenerator<Uint8Array> {
  charge(advanceBytes);
  let creditBytes = advanceBytes;
  for await (const chunk of chunks) {
    if (chunk.length > creditBytes) charge(chunk.length - creditBytes);
    creditBytes = Math.max(0, creditBytes - chunk.length);
    yield chunk;
  }
}

/** Passes the chunks on, and throws at their end if they have another hash. */
async function* verified(chunks: AsyncIterable<Uint8Array>, hash: string): AsyncGenerator<Uint8Array> {
  const sha256 = createHash('sha256');
  for await (const chunk of chunks) {
    sha256.update(chunk);
    yield chunk;
  }
  const actual = sha256.digest('hex');
  if (actual !== hash) throw new HttpError(400, `The body's SHA-256 is ${actual}, not the one in the address.`);
}
