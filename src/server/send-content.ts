import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { Readable, Transform } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { constants, createBrotliCompress, createGzip } from 'node:zlib';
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
  /** It is worth compressing for a client that takes that. */
  readonly compresses?: boolean;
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

/** The best first. At this quality Brotli is about as fast as gzip, so nothing needs to be kept between requests. */
const ENCODERS: Readonly<Record<string, () => Transform>> = {
  br: () => createBrotliCompress({ params: { [constants.BROTLI_PARAM_QUALITY]: 5 } }),
  gzip: createGzip,
};
/** Less fits in one packet anyway. */
const LEAST_COMPRESSED_BYTES = 1024;

/** A range is always of the plain bytes. */
function encodingFor({ headers }: IncomingMessage, { compresses, size }: Content): string | undefined {
  if (!compresses || size < LEAST_COMPRESSED_BYTES || headers.range !== undefined) return undefined;
  const offers = String(headers['accept-encoding']).toLowerCase().replaceAll(' ', '').split(',');
  const taken = offers.filter((offer) => !/;q=0(\.0*)?$/.test(offer)).map((offer) => offer.split(';')[0]);
  return Object.keys(ENCODERS).find((name) => taken.includes(name));
}

/** Answers a GET or a HEAD, with ranges, compression and revalidation. */
export async function sendContent(request: IncomingMessage, response: ServerResponse, content: Content): Promise<void> {
  const encoding = encodingFor(request, content);
  const etag = `"${content.etag}${encoding ? `-${encoding}` : ''}"`;
  const headers = {
    ...content.headers,
    ...(content.compresses && { vary: 'accept-encoding' }),
    etag,
    'accept-ranges': 'bytes',
    'x-content-type-options': 'nosniff',
  };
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
    ...(encoding ? { 'content-encoding': encoding } : { 'content-length': end - start + 1 }),
    ...(range && { 'content-range': `bytes ${start}-${end}/${content.size}` }),
  });
  if (!body) response.end();
  else await (encoding ? pipeline(body, ENCODERS[encoding](), response) : pipeline(body, response));
}
