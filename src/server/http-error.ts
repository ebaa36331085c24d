import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';

/** A refusal whose message is safe to send to the client. */
export class HttpError extends Error {
  override name = 'HttpError';
  readonly status: number;
  readonly headers: OutgoingHttpHeaders;

  constructor(status: number, message: string, headers: OutgoingHttpHeaders = {}) {
    super(message);
    this.status = status;
    this.headers = headers;
  }
}

/** A client that is still sending sees a broken pipe, not our answer, if we hang up at once. */
const DRAIN_MS = 10_000;

/** Answers with the refusal. Anything that is not an `HttpError` is our fault, and goes to `onFault`. */
export function sendError(
  request: IncomingMessage,
  response: ServerResponse,
  error: unknown,
  onFault: (error: unknown) => void,
): void {
  if (response.headersSent || request.socket.destroyed) {
    response.destroy();
    return;
  }
  if (!(error instanceof HttpError)) onFault(error);
  const { status, message, headers } = error instanceof HttpError ? error : new HttpError(500, 'The server failed.');
  const body = `${message}\n`;
  response.writeHead(status, {
    ...headers,
    'content-type': 'text/plain; charset=utf-8',
    'content-length': Buffer.byteLength(body),
    'x-content-type-options': 'nosniff',
    'cache-control': 'no-store',
  });
  response.end(body);
  request.resume();
  if (!request.complete) setTimeout(() => request.complete || request.socket.destroy(), DRAIN_MS).unref();
}

export function requireMethod(request: IncomingMessage, methods: readonly string[]): void {
  if (methods.includes(request.method ?? '')) return;
  throw new HttpError(405, `This address takes ${methods.join(', ')}.`, { allow: methods.join(', ') });
}

/** The request's path without its query, still percent-encoded. */
export function requestPath(request: IncomingMessage): string {
  return (request.url ?? '/').split('?', 1)[0];
}
