import { once } from 'node:events';
import { createServer as createHttpServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { isIPv6, type AddressInfo } from 'node:net';
import { isLoopback, requireKnownHost } from './guards.ts';
import { sendError } from './http-error.ts';

export const LOOPBACK = '127.0.0.1';

/** An upload may take as long as it needs, but may not stand still. */
const IDLE_TIMEOUT_MS = 5 * 60_000;
const HEADERS_TIMEOUT_MS = 60_000;

export interface ListenOptions {
  readonly host?: string;
  /** 0 takes a free one. */
  readonly port: number;
  /** PEM. */
  readonly tls?: { readonly cert: Buffer; readonly key: Buffer };
  readonly publicUrl?: string;
  /** Told of every failure that was answered with 500. */
  readonly onFault: (error: unknown) => void;
}

export interface RunningServer {
  /** Where this machine reaches it, ending in a slash. */
  readonly url: string;
  close(): Promise<void>;
}

/** Answers, or throws an `HttpError`. It calls `writeContinue` itself, so that a refused body is never sent. */
export type Route = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

export async function listen(route: Route, options: ListenOptions): Promise<RunningServer> {
  const { host = LOOPBACK, port, tls, publicUrl, onFault } = options;
  const answer = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    try {
      if (isLoopback(host)) requireKnownHost(request, publicUrl);
      await route(request, response);
    } catch (error) {
      sendError(request, response, error, onFault);
    }
  };

  const timeouts = { requestTimeout: 0, headersTimeout: HEADERS_TIMEOUT_MS };
  const server = tls ? createHttpsServer({ ...timeouts, ...tls }) : createHttpServer(timeouts);
  server.setTimeout(IDLE_TIMEOUT_MS);
  for (const event of ['request', 'checkContinue']) {
    server.on(event, (request: IncomingMessage, response: ServerResponse) => void answer(request, response));
  }
  await once(server.listen(port, host), 'listening');

  const name = host === '0.0.0.0' || host === '::' ? LOOPBACK : host;
  const authority = `${isIPv6(name) ? `[${name}]` : name}:${(server.address() as AddressInfo).port}`;
  return {
    url: `${tls ? 'https' : 'http'}://${authority}/`,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
