import { createHash } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { BlobBackend } from './blob-backend.ts';
import { requireOwnOrigin, requireToken } from './guards.ts';
import { HttpError, requestPath, requireMethod } from './http-error.ts';
import { sendContent } from './send-content.ts';

export const DEFAULT_MAX_BLOB_BYTES = 8 * 2 ** 30;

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

  requireMethod(request, ['GET', 'HEAD', 'PUT']);
  const name = path.slice('/blobs/'.length).toLowerCase();
  const hash = /^[0-9a-f]{64}$/.test(name) ? name : undefined;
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

async function putBlob(
  request: IncomingMessage,
  response: ServerResponse,
  { backend, token, publicUrl, maxBlobBytes = DEFAULT_MAX_BLOB_BYTES }: StoreOptions,
  hash: string | undefined,
): Promise<void> {
  requireOwnOrigin(request, publicUrl);
  if (token !== undefined) requireToken(request, token);
  if (hash === undefined) throw new HttpError(400, 'A blob is named by its SHA-256: 64 hex digits.');
  if (Number(request.headers['content-length']) > maxBlobBytes) throw tooLarge(maxBlobBytes);
  if (request.headers.expect?.toLowerCase() === '100-continue') response.writeContinue();

  const isNew = (await backend.size(hash)) === undefined;
  try {
    await backend.write(hash, verifiedBody(request, hash, maxBlobBytes));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw code === 'ENOSPC' || code === 'EDQUOT' ? new HttpError(507, "The store's disk is full.") : error;
  }
  response.writeHead(isNew ? 201 : 200, { 'content-length': 0 }).end();
}

function tooLarge(maxBytes: number): HttpError {
  return new HttpError(413, `This store takes blobs of up to ${maxBytes} bytes.`);
}

/** The body, chunk by chunk. Throws as soon as it is too long, and at its end if it has another hash. */
async function* verifiedBody(request: IncomingMessage, hash: string, maxBytes: number): AsyncGenerator<Uint8Array> {
  const sha256 = createHash('sha256');
  let bytes = 0;
  // The connection must outlive a refusal, to carry it.
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw tooLarge(maxBytes);
    sha256.update(chunk);
    yield chunk;
  }
  const actual = sha256.digest('hex');
  if (actual !== hash) throw new HttpError(400, `The body's SHA-256 is ${actual}, not the one in the address.`);
}
