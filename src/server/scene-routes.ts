/** A published link's address is a folder with the layout of a static site: its page, `scene.json`, `poster.jpg` and `blobs/`. */
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
// oxlint-disable-next-line no-restricted-imports -- A static site has the same page. That file imports nothing.
import { POSTER_FILE, publishedPage, SCENE_FILE, VIEWER_PAGE } from '../storage/links/published-page.ts';
import { isHeldBy } from './blob-holds.ts';
import { BLOB_HEADERS } from './blob-routes.ts';
import { cappedBody, isHash, isLinkId, MAX_LIST_BYTES, sendJson } from './bodies.ts';
import { isHttps } from './guards.ts';
import { HttpError, requireMethod } from './http-error.ts';
import { endingOf } from './link-records.ts';
import { linkIsGone, requireKey } from './link-routes.ts';
import {
  dropUpdate,
  hasExpired,
  publicationOf,
  publicationSchema,
  publish,
  type Publication,
} from './scene-records.ts';
import { sendContent } from './send-content.ts';
import { blobKey, MIN_CHARGE_BYTES } from './store-backend.ts';
import { requireUploader, type Store } from './store.ts';

const ENDINGS = { expired: 'This link has expired.', withdrawn: 'Whoever made this link has withdrawn it.' };

/** Whoever has the link may read it, also from a page of their own. */
const OPEN_TO_ALL = { 'access-control-allow-origin': '*', 'cross-origin-resource-policy': 'cross-origin' };

const nothingHere = (): HttpError => new HttpError(404, 'There is no such scene here.', OPEN_TO_ALL);

async function changeScene(
  request: IncomingMessage,
  response: ServerResponse,
  store: Store,
  link: string,
): Promise<void> {
  const { backend, quota } = store;
  requireUploader(request, store);
  requireKey(request, link);
  if (request.method === 'DELETE') {
    await dropUpdate(backend, link);
    response.writeHead(204).end();
    return quota.outdate();
  }
  const body = await text(cappedBody(request, response, MAX_LIST_BYTES));
  const given = await Promise.resolve(body)
    .then((json) => publicationSchema.parse(JSON.parse(json)))
    .catch(() => Promise.reject(new HttpError(400, 'The body must be {document, files, title} as JSON.')));
  if (hasExpired(given)) throw new HttpError(400, 'The expiry date has passed already.');
  await quota.spending(async (charge) => {
    charge(body.length + 2 * MIN_CHARGE_BYTES);
    const published = await publish(backend, link, given);
    if (published === 'withdrawn') throw linkIsGone();
    if (published === 'incomplete')
      throw new HttpError(409, 'The link does not hold all of these blobs. Publish it again.');
    sendJson(response, { expiresAt: published.expiresAt });
  });
  quota.outdate();
}

async function shownScene({ backend }: Store, link: string): Promise<Publication> {
  const [publication, ending] = await Promise.all([publicationOf(backend, link), endingOf(backend, link)]);
  const ended = ending ?? (publication && hasExpired(publication) ? 'expired' : undefined);
  if (ended) throw new HttpError(410, ENDINGS[ended], OPEN_TO_ALL);
  if (!publication) throw nothingHere();
  return publication;
}

async function sendBlob(
  request: IncomingMessage,
  response: ServerResponse,
  { backend }: Store,
  hash: string,
  headers: OutgoingHttpHeaders,
): Promise<void> {
  const [key, size] = [blobKey(hash), await backend.size(blobKey(hash))];
  if (size === undefined) throw nothingHere();
  // The store does not know a blob's type. JSON is worth compressing, and the pictures that make up the rest are not.
  const isJson = async (): Promise<boolean> =>
    String(await buffer(await backend.read(key, { start: 0, end: 0 }))) === '{';
  await sendContent(request, response, {
    size,
    etag: hash,
    headers: { ...BLOB_HEADERS, ...OPEN_TO_ALL, ...headers },
    compresses: size > 0 && (await isJson()),
    read: (range) => backend.read(key, range),
  });
}

async function sendPage(request: IncomingMessage, response: ServerResponse, store: Store, link: string): Promise<void> {
  // The viewer then says why the scene is gone, in its own look.
  const scene = await shownScene(store, link).catch((error: unknown) => {
    if (error instanceof HttpError) return error;
    throw error;
  });
  const base = store.publicUrl ?? `${isHttps(request, undefined) ? 'https' : 'http'}://${request.headers.host}/`;
  const about =
    scene instanceof HttpError
      ? { title: scene.message }
      : {
          title: scene.title,
          description: scene.description,
          poster: scene.poster && `${POSTER_FILE}?${scene.poster.slice(0, 12)}`,
        };
  const template = await readFile(join(store.appFolder, VIEWER_PAGE), 'utf8');
  const page = Buffer.from(publishedPage(template, { ...about, address: `${base}scenes/${link}/`, appPath: '../../' }));
  const headers = { 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-cache' };
  if (scene instanceof HttpError) return void response.writeHead(scene.status, headers).end(page);
  await sendContent(request, response, {
    size: page.length,
    etag: createHash('sha256').update(page).digest('hex'),
    headers,
    compresses: true,
    read: async ({ start, end }) => Readable.from([page.subarray(start, end + 1)]),
  });
}

/** Answers a request for `/scenes/PATH`, or throws an `HttpError`. */
export async function serveScene(
  request: IncomingMessage,
  response: ServerResponse,
  store: Store,
  path: string,
): Promise<void> {
  // A link is often copied with the end of the sentence that it stood in.
  const [link, ...rest] = path.replace(/[.,;:!)]{1,4}$/, '').split('/');
  const name = rest.join('/');
  if (!isLinkId(link)) throw nothingHere();
  const changes = { PUT: SCENE_FILE, DELETE: 'update' }[request.method ?? ''];
  if (name === changes) return changeScene(request, response, store, link);
  requireMethod(request, ['GET', 'HEAD']);
  if (rest.length === 0) return void response.writeHead(308, { location: `${link}/` }).end();
  if (name === '') return sendPage(request, response, store, link);
  const { document, poster } = await shownScene(store, link);
  if (rest[0] === 'blobs' && rest.length === 2 && isHash(rest[1]) && (await isHeldBy(store.backend, rest[1], link)))
    return sendBlob(request, response, store, rest[1], { 'cache-control': 'private, max-age=31536000, immutable' });
  if (name === SCENE_FILE) return sendBlob(request, response, store, document, { 'content-type': 'application/json' });
  if (name !== POSTER_FILE || !poster) throw nothingHere();
  return sendBlob(request, response, store, poster, { 'content-type': 'image/jpeg', 'content-disposition': 'inline' });
}
