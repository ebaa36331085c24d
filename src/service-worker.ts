/*
 * Keeps the app for when there is no network, and each open tab's build for when the host has moved on to another. The
 * page itself comes from the network whenever that answers, so an update shows at the next load.
 *
 * Each build has a cache, and each tab holds a Web Lock with the name of its build's cache (see `ui/install.ts`). The
 * newest worker takes over at once, and serves the tabs of all builds.
 */

interface WorkerEvent extends Event {
  readonly request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

interface WorkerScope {
  readonly registration: ServiceWorkerRegistration;
  readonly clients: {
    claim(): Promise<void>;
    matchAll(options: { includeUncontrolled: boolean }): Promise<{ readonly url: string }[]>;
  };
  skipWaiting(): Promise<void>;
}

/** The build defines it. */
declare const TESSERA_BUILD: { readonly id: string; readonly files: readonly string[] };

const scope = globalThis as unknown as WorkerScope;

const ROOT = new URL('./', location.href).href;
const CACHE_PREFIX = `tessera ${ROOT} `;
const CACHE = CACHE_PREFIX + TESSERA_BUILD.id;
const PAGE = 'index.html';

/** How long a network that neither answers nor fails may hold up the start. */
const PATIENCE_MS = 4000;

const on = (type: string, listener: (event: WorkerEvent) => void): void =>
  addEventListener(type, (event) => listener(event as WorkerEvent));

/** Undefined for an address outside the app's folder. */
const pathOf = (url: string): string | undefined =>
  url.startsWith(ROOT) ? url.slice(ROOT.length).split(/[?#]/, 1)[0] || PAGE : undefined;

/** From one build's cache, or else from any. */
const kept = (path: string, cacheName?: string): Promise<Response | undefined> =>
  caches.match(ROOT + path, { cacheName, ignoreVary: true });

async function keepBuild(): Promise<void> {
  const requestFor = (path: string): Request => new Request(ROOT + path, { cache: 'no-cache' });
  const cache = await caches.open(CACHE);
  const response = await fetch(requestFor(PAGE));
  // A deployment may be half done. The browser installs the worker again at the next load.
  if (!(await response.clone().text()).includes(TESSERA_BUILD.id))
    throw new Error("The host has another build's page.");
  await cache.addAll(TESSERA_BUILD.files.filter((path) => path !== PAGE).map(requestFor));
  // A host may redirect index.html to its folder, and a redirected response cannot answer a navigation.
  await cache.put(ROOT + PAGE, new Response(response.body, response));
}

async function dropUnusedBuilds(): Promise<void> {
  const names = await caches.keys();
  // A worker that is on its way in has a cache and no tab yet. It does this itself once it is active.
  if (scope.registration.installing || scope.registration.waiting) return;
  const tabs = (await scope.clients.matchAll({ includeUncontrolled: true })).filter(({ url }) => pathOf(url) === PAGE);
  const { held = [] } = await navigator.locks.query();
  const needed = held.map(({ name }) => name).filter((name) => name?.startsWith(CACHE_PREFIX));
  // A tab that holds no lock, such as one that is still loading, may need any build. Tabs are counted, since Chrome gives
  // a tab one id as a client and another as a lock's holder.
  if (tabs.length > needed.length) return;
  needed.push(CACHE);
  for (const name of names) if (name.startsWith(CACHE_PREFIX) && !needed.includes(name)) await caches.delete(name);
}

async function page(request: Request): Promise<Response> {
  const fresh = fetch(request);
  const slow = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  const answer = await Promise.race([fresh.catch(() => undefined), slow]);
  return answer && answer.status < 500 ? answer : ((await kept(PAGE, CACHE)) ?? fresh);
}

/** A file with no hash in its name differs between builds, so a request may name its build with `?build=ID`. */
async function unhashedFile(path: string, request: Request): Promise<Response> {
  const build = new URL(request.url).searchParams.get('build');
  const own = build === null ? undefined : await kept(path, CACHE_PREFIX + build);
  return own ?? fetch(request).catch(async () => (await kept(path, CACHE)) ?? Response.error());
}

/** The CAD decoder is large, so it is only fetched once a file needs it. From then on it is kept for when the host fails. */
async function decoderFile(path: string, request: Request): Promise<Response> {
  const response = await fetch(request).catch(() => undefined);
  if (!response?.ok) return (await kept(path)) ?? response ?? Response.error();
  // A full disk must not keep the file from opening.
  await (await caches.open(CACHE)).put(ROOT + path, response.clone()).catch(() => undefined);
  return response;
}

on('install', (event) => event.waitUntil(keepBuild().then(() => scope.skipWaiting())));

// A tab that was loaded with a forced reload bypasses the worker until it is claimed.
for (const type of ['activate', 'message']) {
  on(type, (event) => event.waitUntil(Promise.all([scope.clients.claim(), dropUnusedBuilds()])));
}

on('fetch', (event) => {
  const { request } = event;
  const path = pathOf(request.url);
  if (request.method !== 'GET' || path === undefined) return;
  if (path === PAGE && request.mode === 'navigate') event.respondWith(page(request));
  else if (path.startsWith('assets/')) event.respondWith(kept(path).then((response) => response ?? fetch(request)));
  else if (path.startsWith('occt/')) event.respondWith(decoderFile(path, request));
  else if (TESSERA_BUILD.files.includes(path)) event.respondWith(unhashedFile(path, request));
});
