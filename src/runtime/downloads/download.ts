import { MAX_POINTER_BYTES } from '../../formats/lfs-pointer.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import { followLfsPointer } from './git-lfs.ts';

/** Follows GitHub's pointers to files in Git LFS. Rejects with the cause in words; the caller adds the file's name. */
export async function download(url: string | URL, options?: WorkControl): Promise<Blob> {
  const address = new URL(url, location.href);
  return followLfsPointer(await downloadAsIs(address, options), address, (media) => downloadAsIs(media, options));
}

/** As `download`, but a pointer comes back as it is. */
export async function downloadAsIs(address: URL, { signal, onProgress }: WorkControl = {}): Promise<Blob> {
  let response: Response;
  try {
    response = await fetch(address, { signal, referrerPolicy: 'no-referrer' });
  } catch (cause) {
    signal?.throwIfAborted();
    throw new Error(await whyUnreachable(address, signal), { cause });
  }
  if (!response.ok) throw new Error(`${address.host} answered ${response.status} ${response.statusText}`.trim());

  const length = Number(response.headers.get('Content-Length'));
  let received = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      received += chunk.byteLength;
      // The length is that of the compressed body, where there is one. What may be a pointer is not yet progress.
      if (length >= MAX_POINTER_BYTES) onProgress?.(Math.min(1, received / length));
      next.enqueue(chunk);
    },
  });
  try {
    return await new Response(response.body?.pipeThrough(counter)).blob();
  } catch (cause) {
    signal?.throwIfAborted();
    throw new Error(`the download from ${address.host} broke off after ${received} bytes`, { cause });
  }
}

/** Browsers give one error for every failed request. One that needs no permission tells CORS from a dead server. */
async function whyUnreachable(address: URL, signal?: AbortSignal): Promise<string> {
  if (address.username || address.password) return 'browsers refuse an address that holds a user name or a password';
  try {
    await fetch(address, { method: 'HEAD', mode: 'no-cors', signal, referrerPolicy: 'no-referrer' });
    return `${address.host} does not let other sites read its files (CORS: it sends no Access-Control-Allow-Origin header for this page). Download the file and drop it here instead.`;
  } catch {
    signal?.throwIfAborted();
    if (location.protocol === 'https:' && address.protocol === 'http:') {
      return `this page is on HTTPS, so the browser will not load from ${address.origin}. Use an https address.`;
    }
    return `${address.host} could not be reached, or refuses requests from other sites (CORS). Check the address and the connection.`;
  }
}

/** Where a file of an asset lies, given where its entry does. */
export function sideFileUrl(entryUrl: string, entryPath: string, path: string): string {
  if (path === entryPath) return entryUrl;
  const [from, to] = [entryPath.split('/').slice(0, -1), path.split('/')];
  let shared = 0;
  while (shared < from.length && shared < to.length - 1 && from[shared] === to[shared]) shared++;
  const down = to.slice(shared).filter(Boolean).map(encodeURIComponent);
  return new URL(`./${'../'.repeat(from.length - shared)}${down.join('/')}`, entryUrl).href;
}
