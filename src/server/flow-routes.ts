/** The files of flows on a job queue. They lie apart from the blobs of links, and reading them needs the token too. */
import type { IncomingMessage, ServerResponse } from 'node:http';
import { BLOB_HEADERS, receiveBlob } from './blob-routes.ts';
import { isHash, isLinkId } from './bodies.ts';
import { HttpError, requireMethod } from './http-error.ts';
import { sendContent } from './send-content.ts';
import type { StoreBackend } from './store-backend.ts';
import { requireUploader, type Store } from './store.ts';

const FLOWS = 'flows/';

/** A flow that has had no new file for this long was given up by its user. */
const ABANDONED_AFTER_MS = 7 * 24 * 60 * 60_000;

async function release(backend: StoreBackend, flow: string): Promise<void> {
  for (const { key } of await backend.list(`${FLOWS}${flow}`)) await backend.remove(key);
}

/** Answers a request for `/flows/`, `/flows/FLOW` or `/flows/FLOW/SHA256`, or throws an `HttpError`. */
export async function serveFlow(
  request: IncomingMessage,
  response: ServerResponse,
  store: Store,
  name: string,
): Promise<void> {
  requireUploader(request, store);
  const { backend } = store;
  const done = (): void => void response.writeHead(204, { 'cache-control': 'no-store' }).end();
  const [flow, hash, ...more] = name.split('/');
  if (name === '') return done();
  if (!isLinkId(flow) || !(hash === undefined || isHash(hash)) || more.length > 0)
    throw new HttpError(400, 'A flow is named by 32 hex digits, and its files by their SHA-256.');
  if (hash === undefined) {
    requireMethod(request, ['HEAD', 'DELETE']);
    if (request.method === 'DELETE') await release(backend, flow).finally(() => store.quota.outdate());
    else if ((await backend.list(`${FLOWS}${flow}`)).length === 0)
      throw new HttpError(404, 'The store has no such flow.');
    return done();
  }

  requireMethod(request, ['GET', 'HEAD', 'PUT']);
  const key = `${FLOWS}${flow}.${hash}`;
  const size = await backend.size(key);
  if (request.method === 'PUT')
    return receiveBlob(request, response, store, { hash, key, isNew: size === undefined }).then(done);
  if (size === undefined) throw new HttpError(404, 'The flow has no such file.');
  const headers = { ...BLOB_HEADERS, 'cache-control': 'no-store' };
  await sendContent(request, response, { size, etag: hash, headers, read: (range) => backend.read(key, range) });
}

export async function* abandonedFlows({ backend }: Store): AsyncGenerator<() => Promise<void>> {
  const latest = new Map<string, number>();
  for (const { key, modifiedMs } of await backend.list(FLOWS)) {
    const [flow] = key.slice(FLOWS.length).split('.');
    latest.set(flow, Math.max(modifiedMs, latest.get(flow) ?? 0));
  }
  for (const [flow, modifiedMs] of latest)
    if (Date.now() - modifiedMs > ABANDONED_AFTER_MS) yield () => release(backend, flow);
}
