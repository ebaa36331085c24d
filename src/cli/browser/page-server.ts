import { randomUUID } from 'node:crypto';
import { arrayBuffer } from 'node:stream/consumers';
import { requestPath, requireMethod } from '../../server/http-error.ts';
import { listen, type RunningServer } from '../../server/listen.ts';
import { serveFolder } from '../../server/static-files.ts';
import { appFolder } from '../app-folder.ts';
import { causeOf } from '../errors.ts';
import type { PutFile } from '../output-folder.ts';
import { note } from '../terminal.ts';

/** Carries bytes from the page to Node, which the DevTools protocol would turn into text. */
export interface Inbox {
  /** The page PUTs here. */
  readonly url: string;
  /** What it sent, once its request has been answered. They fill their buffer. */
  bytes(): Uint8Array<ArrayBuffer>;
}

export interface PageServer extends RunningServer {
  /** An empty page: WebGPU exists only in a secure context, which about:blank is not. */
  readonly blankUrl: string;
  inbox(): Inbox;
  /** While `work` runs, what the page sends with `tesseraSend(url, …)` goes to `put`. A failure of `put` is thrown in place of the work's. */
  receiveFiles<Result>(put: PutFile, work: (url: string) => Promise<Result>): Promise<Result>;
  /** Lets the page fetch some bytes, and returns their URL. */
  offer(bytes: Uint8Array): string;
  /** Lets the page fetch from a folder, and returns its URL without a final slash. */
  mount(folder: string): string;
  /** Drops all inboxes, offers and mounts. */
  forget(): void;
}

/** Serves the app to one command's browser. Inboxes, offers and mounts have names that other local users cannot guess. */
export async function startPageServer(): Promise<PageServer> {
  const app = appFolder();
  const inboxes = new Map<string, Uint8Array<ArrayBuffer> | undefined>();
  const offers = new Map<string, Uint8Array>();
  const mounts = new Map<string, string>();
  const receivers = new Map<string, (path: string, body: AsyncIterable<Uint8Array>) => Promise<boolean>>();

  const server = await listen(
    async (request, response) => {
      const path = requestPath(request);
      const key = path.split('/')[1];
      const mounted = mounts.get(key);
      if (mounted !== undefined) return serveFolder(request, response, mounted, path.slice(1 + key.length));
      if (receivers.has(key)) {
        requireMethod(request, ['PUT']);
        response.writeHead((await receivers.get(key)!(path.slice(2 + key.length), request)) ? 200 : 500).end();
      } else if (inboxes.has(key)) {
        requireMethod(request, ['PUT']);
        inboxes.set(key, new Uint8Array(await arrayBuffer(request)));
        response.end();
      } else if (offers.has(key)) response.writeHead(200, { 'cache-control': 'no-store' }).end(offers.get(key));
      else if (key === 'blank') response.writeHead(200, { 'content-type': 'text/html' }).end('<!doctype html>');
      else await serveFolder(request, response, app, path);
    },
    { port: 0, onFault: (error) => note(`A request from the browser failed: ${causeOf(error)}`) },
  );

  return {
    ...server,
    blankUrl: `${server.url}blank`,
    inbox() {
      const key = randomUUID();
      inboxes.set(key, undefined);
      return {
        url: server.url + key,
        bytes() {
          const bytes = inboxes.get(key);
          if (!bytes) throw new Error('the browser sent no result');
          return bytes;
        },
      };
    },
    async receiveFiles(put, work) {
      const [key, failures] = [randomUUID(), [] as unknown[]];
      receivers.set(key, (path, body) =>
        put(decodeURIComponent(path), body).then(
          () => true,
          (error: unknown) => !failures.push(error),
        ),
      );
      return work(`${server.url}${key}/`)
        .catch((error: unknown) => Promise.reject(failures[0] ?? error))
        .finally(() => receivers.delete(key));
    },
    offer(bytes) {
      const key = randomUUID();
      offers.set(key, bytes);
      return server.url + key;
    },
    forget() {
      for (const each of [inboxes, offers, mounts]) each.clear();
    },
    mount(folder) {
      const key = randomUUID();
      mounts.set(key, folder);
      return server.url + key;
    },
  };
}
