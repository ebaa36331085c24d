import type { IncomingMessage, ServerResponse } from 'node:http';
import { serveBlob } from './blob-routes.ts';
import { sendJson } from './bodies.ts';
import { serveFlow } from './flow-routes.ts';
import { clientAddress } from './guards.ts';
import { requestPath, requireMethod } from './http-error.ts';
import { serveLink } from './link-routes.ts';
import { serveScene } from './scene-routes.ts';
import type { Store } from './store.ts';

export const isStorePath = (path: string): boolean => /^\/(store\.json$|blobs\/|flows\/|links\/|scenes\/)/.test(path);

/** Answers a request for which `isStorePath` holds, or throws an `HttpError`. */
export async function serveStore(request: IncomingMessage, response: ServerResponse, store: Store): Promise<void> {
  const { token, publicUrl, maxBlobBytes, rate } = store;
  rate.admit(clientAddress(request));
  const [, folder, name] = /^\/(\w+)\/(.*)/.exec(requestPath(request).toLowerCase()) ?? [];
  if (folder === 'flows') return serveFlow(request, response, store, name);
  if (folder === 'blobs') return serveBlob(request, response, store, name);
  if (folder === 'links') return serveLink(request, response, store, name);
  if (folder === 'scenes') return serveScene(request, response, store, name);
  requireMethod(request, ['GET', 'HEAD']);
  sendJson(response, {
    version: 1,
    needsToken: token !== undefined,
    maxBlobBytes,
    publicUrl,
    withdraws: true,
    publishes: true,
  });
}
