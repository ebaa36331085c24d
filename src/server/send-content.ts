import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { HttpError } from './http-error.ts';

/** Both ends are included, as in HTTP. */
export interface ByteRange {
  readonly start: number;
  readonly end: number;
}

export interface Content {
  readonly size: number;
  readonly etag: string;
  readonly headers: OutgoingHttpHeaders;
  read(range: ByteRange): Promise<Readable>;
}

/** RFC 9110, section 14. A header that is malformed or asks for several ranges may be ignored, and is. */
function parseRange(header: string | undefined, size: number): ByteRange | undefined {
  const [, first, last] = /^bytes=(\d*)-(\d*)$/i.exec(header ?? '') ?? [];
  if (!first && !last) return undefined;
  if (first && last && Number(last) < Number(first)) return undefined;
  const start = first ? Number(first) : Math.max(0, size - Number(last));
  if (start >= size) {
    throw new HttpError(416, `The range lies outside the ${size} bytes here.`, { 'content-range': `bytes */${size}` });
  }
  return { start, end: first && last ? Math.min(Number(last), size - 1) : size - 1 };
}

/** Answers a GET or a HEAD, with ranges and revalidation. */
export async function sendContent(request: IncomingMessage, response: ServerResponse, content: Content): Promise<void> {
  const etag = `"${content.etag}"`;
  const headers = { ...content.headers, etag, 'accept-ranges': 'bytes', 'x-content-type-options': 'nosniff' };
  if (request.headers['if-none-match']?.includes(etag)) {
    response.writeHead(304, headers).end();
    return;
  }
  const unchanged = (request.headers['if-range'] ?? etag) === etag;
  const range = unchanged ? parseRange(request.headers.range, content.size) : undefined;
  const { start, end } = range ?? { start: 0, end: content.size - 1 };
  const body = request.method === 'HEAD' || content.size === 0 ? undefined : await content.read({ start, end });
  response.writeHead(range ? 206 : 200, {
    ...headers,
    'content-length': end - start + 1,
    ...(range && { 'content-range': `bytes ${start}-${end}/${content.size}` }),
  });
  if (body) await pipeline(body, response);
  else response.end();
}
