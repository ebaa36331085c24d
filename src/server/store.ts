import type { IncomingMessage } from 'node:http';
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
  /** A proxy may hold back a large upload until it has all of it, and the store sees no progress in that time. */
  maxStallMs: 60 * 60_000,
} as const;

export interface StoreOptions {
  readonly backend: StoreBackend;
  /** The built app, whose viewer shows the published scenes. */
  readonly appFolder: string;
  /** With one, every upload must bear it. Without, only this machine may upload. */
  readonly token?: string;
  readonly maxBlobBytes?: number;
  readonly maxTotalBytes?: number;
  readonly maxRequestsPerMinute?: number;
  /** A link that lacks some of its blobs is released after this long without progress. */
  readonly maxStallMs?: number;
  /** The address at which others reach the app, ending in a slash. */
  readonly publicUrl?: string;
}

/** What the routes of one share store have in common. */
export interface Store extends Pick<StoreOptions, 'backend' | 'appFolder' | 'token' | 'publicUrl'> {
  readonly maxBlobBytes: number;
  readonly maxStallMs: number;
  readonly quota: Quota;
  readonly rate: RateLimit;
}

export function createStore({ backend, appFolder, token, publicUrl, ...limits }: StoreOptions): Store {
  return {
    backend,
    appFolder,
    token,
    publicUrl,
    maxBlobBytes: limits.maxBlobBytes ?? DEFAULT_LIMITS.maxBlobBytes,
    maxStallMs: limits.maxStallMs ?? DEFAULT_LIMITS.maxStallMs,
    quota: new Quota(backend, limits.maxTotalBytes ?? DEFAULT_LIMITS.maxTotalBytes),
    rate: new RateLimit(limits.maxRequestsPerMinute ?? DEFAULT_LIMITS.maxRequestsPerMinute),
  };
}

export function requireUploader(request: IncomingMessage, { token, publicUrl }: Store): void {
  requireOwnOrigin(request, publicUrl);
  requireHttps(request, publicUrl);
  if (token !== undefined) requireToken(request, token);
  else if (isFromAfar(request)) {
    throw new HttpError(403, 'This store takes uploads from other machines only when it is started with --token.');
  }
}
