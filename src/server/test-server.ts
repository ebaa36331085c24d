import { createHash } from 'node:crypto';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { FolderBackend } from './folder-backend.ts';
import { startServer, type ServerOptions } from './server.ts';

export const sha256Of = (content: string | Uint8Array): string => createHash('sha256').update(content).digest('hex');

/** An empty folder that lasts as long as the test. */
export async function testFolder(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'tessera-test-'));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/** A server on a free loopback port, with `app/` and `store/` in `folder`. Answering with 500 fails the test. */
export async function testServer(options: Partial<ServerOptions> = {}): Promise<{ url: string; folder: string }> {
  const folder = await testFolder();
  const appFolder = join(folder, 'app');
  await mkdir(appFolder);
  await writeFile(join(appFolder, 'index.html'), '<title>App</title>');
  const faults: unknown[] = [];
  const backend = await FolderBackend.open(join(folder, 'store'));
  const server = await startServer({ appFolder, backend, port: 0, onFault: (error) => faults.push(error), ...options });
  onTestFinished(async () => {
    await server.close();
    expect(faults).toEqual([]);
  });
  return { url: server.url, folder };
}

/** The requests that make and withdraw one link. Each must succeed. */
export function linkOf(
  url: string,
  key: string,
): { share(bodies: Uint8Array<ArrayBuffer>[]): Promise<void>; withdraw(): Promise<void> } {
  const link = sha256Of(key).slice(0, 32);
  const headers = { 'tessera-link': link, 'tessera-link-key': key };
  const send = async (method: string, path: string, body?: BodyInit): Promise<string> => {
    const response = await fetch(url + path, { method, headers, body });
    const text = await response.text();
    expect(response.ok, text).toBe(true);
    return text;
  };
  return {
    async share(bodies) {
      const missing = await send('PUT', `links/${link}`, bodies.map(sha256Of).join('\n'));
      for (const body of bodies)
        if (missing.includes(sha256Of(body))) await send('PUT', `blobs/${sha256Of(body)}`, body);
    },
    async withdraw() {
      await send('DELETE', `links/${link}`);
    },
  };
}
