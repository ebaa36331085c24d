/*
 * Keeps one build of the app for when there is no network. The page itself comes from the network whenever that answers,
 * so an update shows at once; an old build's files stay until its last tab has closed.
 */

interface WorkerEvent extends Event {
  readonly request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

/** The build defines it. */
declare const TESSERA_BUILD: { readonly id: string; readonly files: readonly string[] };

const ROOT = new URL('./', location.href).href;
const CACHE_PREFIX = `tessera ${ROOT} `;
const CACHE = CACHE_PREFIX + TESSERA_BUILD.id;

/** How long a network that neither answers nor fails may hold up the start. */
const PATIENCE_MS = 4000;

const on = (type: string, listener: (event: WorkerEvent) => void): void =>
  addEventListener(type, (event) => listener(event as WorkerEvent));

const kept = (path: string): Promise<Response | undefined> =>
  caches.match(ROOT + path, { cacheName: CACHE, ignoreVary: true });

async function page(request: Request): Promise<Response> {
  const fresh = fetch(request);
  const slow = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  const answer = await Promise.race([fresh.catch(() => undefined), slow]);
  return answer && answer.status < 500 ? answer : ((await kept('index.html')) ?? fresh);
}

async function dropOtherBuilds(): Promise<void> {
  for (const name of await caches.keys())
    if (name.startsWith(CACHE_PREFIX) && name !== CACHE) await caches.delete(name);
}

on('install', (event) => {
  const requests = TESSERA_BUILD.files.map((path) => new Request(ROOT + path, { cache: 'no-cache' }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)));
});

on('activate', (event) => {
  const { clients } = globalThis as unknown as { clients: { claim(): Promise<void> } };
  event.waitUntil(Promise.all([dropOtherBuilds(), clients.claim()]));
});

on('fetch', (event) => {
  const { request } = event;
  if (request.method !== 'GET' || !request.url.startsWith(ROOT)) return;
  const [path] = request.url.slice(ROOT.length).split(/[?#]/, 1);
  if (path === '' || path === 'index.html') event.respondWith(page(request));
  else if (path.startsWith('assets/') && TESSERA_BUILD.files.includes(path)) {
    event.respondWith(kept(path).then((response) => response ?? fetch(request)));
  } else if (TESSERA_BUILD.files.includes(path)) {
    // These have no hash in their names, so the network's may be newer.
    event.respondWith(fetch(request).catch(async () => (await kept(path)) ?? Response.error()));
  }
});
