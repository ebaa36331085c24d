import { CONTENT_POLICY } from './content-policy.ts';
import { requestPath } from './http-error.ts';
import { listen, type ListenOptions, type RunningServer } from './listen.ts';
import { serveFolder } from './static-files.ts';
import { isStorePath, serveStore } from './store-routes.ts';
import { createStore, type StoreOptions } from './store.ts';
import { keepSweeping } from './sweep.ts';

export interface ServerOptions extends ListenOptions, StoreOptions {
  /** Whether to send the app's content security policy. It is a choice, since it also stops a driver's injected scripts. */
  readonly sendsPolicy?: boolean;
}

/** The app and the share store on one origin. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const store = createStore(options);
  const server = await listen((request, response) => {
    const path = requestPath(request);
    // On every file, since a worker takes its policy from its own script.
    if (options.sendsPolicy) response.setHeader('content-security-policy', CONTENT_POLICY);
    if (isStorePath(path)) return serveStore(request, response, store);
    return serveFolder(request, response, options.appFolder, path, true);
  }, options);
  const stopSweeping = keepSweeping(store, options.onFault);
  return { url: server.url, close: () => server.close().finally(stopSweeping) };
}
