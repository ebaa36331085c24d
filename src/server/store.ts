import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { cappedBody } from './capped-body.ts';
import { isFromAfar, requireHttps, requireOwnOrigin, requireToken } from './guards.ts';
import { HttpError } from './http-error.ts';
import { Quota } from './quota.ts';
import { RateLimit } from './rate-limit.ts';
import type { StoreBackend } from './store-backend.ts';

export const DEFAULT_LIMITS = {
  maxBlobBytes: 8 * 2 ** 30,
  maxTotalBytes: 256 * 2 ** 30,
  /** From one address. A scene may have 10,000 files and more. */
  maxRequestsPerMinute: 30_000,
} as const;

const MAX_LIST_BYTES = 8 * 2 ** 20;

export interface StoreOptions {
  readonly backend: StoreBackend;
  /** With one, every upload must bear it. Without, only this machine may upload. */
  readonly token?: string;
  readonly maxBlobBytes?: number;
  readonly maxTotalBytes?: number;
  readonly maxRequestsPerMinute?: number;
  /** The address at which others reach the app, ending in a slash. */
  readonly publicUrl?: string;
}

/** What the routes of one share store have in common. */
export interface Store extends Pick<StoreOptions, 'backend' | 'token' | 'publicUrl'> {
  readonly maxBlobBytes: number;
  readonly quota: Quota;
  readonly rate: RateLimit;
}

export function createStore({ backend, token, publicUrl, ...limits }: StoreOptions): Store {
  return {
    backend,
    token,
    publicUrl,
    maxBlobBytes: limits.maxBlobBytes ?? DEFAULT_LIMITS.maxBlobBytes,
    quota: new Quota(backend, limits.maxTotalBytes ?? DEFAULT_LIMITS.maxTotalBytes),
    rate: new RateLimit(limits.maxRequestsPerMinute ?? DEFAULT_LIMITS.maxRequestsPerMinute),
  };
}

export const isHash = (name: string): boolean => /^[0-9a-f]{64}$/.test(name);

export function requireUploader(request: IncomingMessage, { token, publicUrl }: Store): void {
  requireOwnOrigin(request, publicUrl);
  requireHttps(request, publicUrl);
  if (token !== undefined) requireToken(request, token);
  else if (isFromAfar(request)) {
    throw new HttpError(403, 'This store takes uploads from other machines only when it is started with --token.');
  }
}

export async function hashesInBody(request: IncomingMessage, response: ServerResponse): Promise<string[]> {
  const hashes = (await text(cappedBody(request, response, MAX_LIST_BYTES))).split(/\s+/).filter(Boolean);
  if (!hashes.every(isHash)) throw new HttpError(400, 'The body must be SHA-256 hashes, one on each line.');
  return hashes;
}

export function sendHashes(response: ServerResponse, hashes: readonly string[]): void {
  response.writeHead(200, { 'content-type': 'text/plain; charset=utf-8' });
  response.end(hashes.map((hash) => `${hash}\n`).join(''));
}

export function sendJson(response: ServerResponse, body: object): void {
  response.writeHead(200, { 'content-type': 'application/json', 'cache-control': 'no-store' });
  response.end(JSON.stringify(body));
}
