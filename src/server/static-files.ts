import { open, stat } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { extname, join } from 'node:path';
import { HttpError, requireMethod } from './http-error.ts';
import { sendContent } from './send-content.ts';

const CONTENT_TYPES: Readonly<Record<string, string>> = {
  '.css': 'text/css; charset=utf-8',
  '.html': 'text/html; charset=utf-8',
  '.jpg': 'image/jpeg',
  '.js': 'text/javascript; charset=utf-8',
  '.json': 'application/json',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.txt': 'text/plain; charset=utf-8',
  '.wasm': 'application/wasm',
  '.webmanifest': 'application/manifest+json',
  '.webp': 'image/webp',
  '.woff2': 'font/woff2',
};

const COMPRESSIBLE = /\.(css|html|js|json|svg|txt|wasm|webmanifest)$/i;

const notFound = (): HttpError => new HttpError(404, 'There is nothing at this address.');

/** Refusing every name that starts with a dot keeps a path inside its folder, and hidden files hidden. */
function fileNames(urlPath: string): string[] {
  let path: string;
  try {
    path = decodeURIComponent(urlPath);
  } catch {
    throw new HttpError(400, 'The address is not valid percent-encoding.');
  }
  const names = (path.endsWith('/') ? `${path}index.html` : path).split('/');
  if (names.some((name) => name.startsWith('.') || /[\\:]/.test(name) || name.includes('\0'))) throw notFound();
  return names;
}

/** Answers with the file at `urlPath` under `folder`, or throws an `HttpError`. `compresses` is for clients on a network. */
export async function serveFolder(
  request: IncomingMessage,
  response: ServerResponse,
  folder: string,
  urlPath: string,
  compresses = false,
): Promise<void> {
  requireMethod(request, ['GET', 'HEAD']);
  const path = join(folder, ...fileNames(urlPath));
  const info = await stat(path).catch(() => undefined);
  if (!info?.isFile()) throw notFound();
  await sendContent(request, response, {
    size: info.size,
    etag: `${info.size}-${info.mtimeMs}`,
    headers: {
      'content-type': CONTENT_TYPES[extname(path).toLowerCase()] ?? 'application/octet-stream',
      // The build puts a hash of the content in the names under assets/.
      'cache-control': urlPath.startsWith('/assets/') ? 'max-age=31536000, immutable' : 'no-cache',
    },
    compresses: compresses && COMPRESSIBLE.test(path),
    read: async (range) => (await open(path)).createReadStream({ ...range, highWaterMark: 2 ** 20 }),
  });
}
