import { requestPath } from './http-error.ts';
import { listen, type ListenOptions, type RunningServer } from './listen.ts';
import { serveFolder } from './static-files.ts';
import { isStorePath, serveStore } from './store-routes.ts';
import { createStore, type StoreOptions } from './store.ts';

export interface ServerOptions extends ListenOptions, StoreOptions {
  /** The built app. */
  readonly appFolder: string;
}

/** The app and the share store on one origin. */
export function startServer(options: ServerOptions): Promise<RunningServer> {
  const store = createStore(options);
  return listen((request, response) => {
    const path = requestPath(request);
    return isStorePath(path)
      ? serveStore(request, response, store)
      : serveFolder(request, response, options.appFolder, path);
  }, options);
}
