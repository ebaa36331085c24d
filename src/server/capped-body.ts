import type { IncomingMessage, ServerResponse } from 'node:http';
import { HttpError } from './http-error.ts';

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
