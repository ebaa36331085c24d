import { requestPath } from './http-error.ts';
import { listen, type ListenOptions, type RunningServer } from './listen.ts';
import { serveFolder } from './static-files.ts';
import { isStorePath, serveStore, type StoreOptions } from './store-routes.ts';

export interface ServerOptions extends ListenOptions, StoreOptions {
  /** The built app. */
  readonly appFolder: string;
}

/** The app and the share store on one origin. */
export function startServer(options: ServerOptions): Promise<RunningServer> {
  return listen((request, response) => {
    const path = requestPath(request);
    return isStorePath(path)
      ? serveStore(request, response, options)
      : serveFolder(request, response, options.appFolder, path);
  }, options);
}
