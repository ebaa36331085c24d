import { createHash } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import type { BlobBackend } from './blob-backend.ts';
import { cappedBody } from './capped-body.ts';
import { requireOwnOrigin, requireToken } from './guards.ts';
import { HttpError, requestPath, requireMethod } from './http-error.ts';
import { sendContent } from './send-content.ts';

export const DEFAULT_MAX_BLOB_BYTES = 8 * 2 ** 30;
const MAX_LIST_BYTES = 2 ** 20;

export interface StoreOptions {
  readonly backend: BlobBackend;
  /** With one, every write must bear it. */
  readonly token?: string;
  readonly maxBlobBytes?: number;
  /** The address at which others reach the app, ending in a slash. */
  readonly publicUrl?: string;
}

/** Anyone may have uploaded a blob, and it is served from the app's origin: each of these stops it running as a page. */
const BLOB_HEADERS = {
  'content-type': 'application/octet-stream',
  'content-disposition': 'attachment',
  'content-security-policy': "default-src 'none'; sandbox",
  'cross-origin-resource-policy': 'same-origin',
  // The page keeps its own copy by hash, and an uploader's HEAD must learn what the store holds now.
  'cache-control': 'no-cache',
};

const isHash = (name: string): boolean => /^[0-9a-f]{64}$/.test(name);

export function isStorePath(path: string): boolean {
  return path === '/store.json' || path.startsWith('/blobs/');
}

/** Answers a request for which `isStorePath` holds, or throws an `HttpError`. */
export async function serveStore(
  request: IncomingMessage,
  response: ServerResponse,
  store: StoreOptions,
): Promise<void> {
  const path = requestPath(request);
  if (path === '/store.json') return describeStore(request, response, store);
  if (path === '/blobs/missing' && request.method === 'POST') return listMissing(request, response, store);

  requireMethod(request, ['GET', 'HEAD', 'PUT']);
  const name = path.slice('/blobs/'.length).toLowerCase();
  const hash = isHash(name) ? name : undefined;
  if (request.method === 'PUT') return putBlob(request, response, store, hash);

  const size = hash === undefined ? undefined : await store.backend.size(hash);
  if (hash === undefined || size === undefined) throw new HttpError(404, 'The store has no such blob.');
  await sendContent(request, response, {
    size,
    etag: hash,
    headers: BLOB_HEADERS,
    read: (range) => store.backend.read(hash, range),
  });
}

function describeStore(request: IncomingMessage, response: ServerResponse, store: StoreOptions): void {
  requireMethod(request, ['GET', 'HEAD']);
  const { token, publicUrl, maxBlobBytes = DEFAULT_MAX_BLOB_BYTES } = store;
  response.writeHead(200, { 'content-type': 'application/json', 'cache-control': 'no-store' });
  response.end(JSON.stringify({ version: 1, needsToken: token !== undefined, maxBlobBytes, publicUrl }));
}

function requireWriter(request: IncomingMessage, { token, publicUrl }: StoreOptions): void {
  requireOwnOrigin(request, publicUrl);
  if (token !== undefined) requireToken(request, token);
}

/**
 * The first step of an upload. It spares a request for each blob, and tries the token before anything large is sent:
 * a browser reads no answer until it has sent the whole body.
 */
async function listMissing(request: IncomingMessage, response: ServerResponse, store: StoreOptions): Promise<void> {
  requireWriter(request, store);
  const hashes = (await text(cappedBody(request, response, MAX_LIST_BYTES))).split(/\s+/).filter(Boolean);
  if (!hashes.every(isHash)) throw new HttpError(400, 'The body must be SHA-256 hashes, one on each line.');
  let missing = '';
  for (const hash of hashes) if ((await store.backend.size(hash)) === undefined) missing += `${hash}\n`;
  response.writeHead(200, { 'content-type': 'text/plain; charset=utf-8' }).end(missing);
}

async function putBlob(
  request: IncomingMessage,
  response: ServerResponse,
  store: StoreOptions,
  hash: string | undefined,
): Promise<void> {
  const { backend, maxBlobBytes = DEFAULT_MAX_BLOB_BYTES } = store;
  requireWriter(request, store);
  if (hash === undefined) throw new HttpError(400, 'A blob is named by its SHA-256: 64 hex digits.');

  const isNew = (await backend.size(hash)) === undefined;
  try {
    await backend.write(hash, verified(cappedBody(request, response, maxBlobBytes), hash));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw code === 'ENOSPC' || code === 'EDQUOT' ? new HttpError(507, "The store's disk is full.") : error;
  }
  response.writeHead(isNew ? 201 : 200, { 'content-length': 0 }).end();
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
