import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { HttpError } from './http-error.ts';

export const MAX_LIST_BYTES = 8 * 2 ** 20;

export const isHash = (name: string): boolean => /^[0-9a-f]{64}$/.test(name);
export const isLinkId = (name: string): boolean => /^[0-9a-f]{32}$/.test(name);

/** A request's body, chunk by chunk. Throws as soon as it is declared, or turns out, to be longer than `maxBytes`. */
export async function* cappedBody(
  request: IncomingMessage,
  response: ServerResponse,
  maxBytes: number,
): AsyncGenerator<Buffer> {
  const tooLarge = (): HttpError => new HttpError(413, `This address takes bodies of up to ${maxBytes} bytes.`);
  if (Number(request.headers['content-length']) > maxBytes) throw tooLarge();
  if (request.headers.expect?.toLowerCase() === '100-continue') response.writeContinue();

  let bytes = 0;
  // The connection must outlive a refusal, to carry it.
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw tooLarge();
    yield chunk;
  }
}

export async function hashesInBody(request: IncomingMessage, response: ServerResponse): Promise<string[]> {
  const hashes = (await text(cappedBody(request, response, MAX_LIST_BYTES))).split(/\s+/).filter(Boolean);
  if (!hashes.every(isHash)) throw new HttpError(400, 'The body must be SHA-256 hashes, one on each line.');
  return hashes;
}

export function sendHashes(response: ServerResponse, hashes: readonly string[]): void {
  response.writeHead(200, { 'content-type': 'text/plain; charset=utf-8' });
  response.end(hashes.map((hash) => `${hash}\n`).join(''));
}

export function sendJson(response: ServerResponse, body: object): void {
  response.writeHead(200, { 'content-type': 'application/json', 'cache-control': 'no-store' });
  response.end(JSON.stringify(body));
}
