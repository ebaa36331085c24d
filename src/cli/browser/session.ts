import type { Page } from 'playwright-core';
import { environmentChoice } from '../environment.ts';
import { naming, NoGpuError } from '../errors.ts';
import { watchGpuErrors } from './gpu-errors.ts';
import { launchWithGpu } from './launch.ts';
import { pageCause } from './page-cause.ts';
import { startPageServer, type PageServer } from './page-server.ts';

/** headless.html, ready, with `window.tessera`. */
export interface Session extends Pick<PageServer, 'inbox' | 'receiveFiles' | 'offer' | 'mount'> {
  readonly page: Page;
  /** Whether `TESSERA_LIMITS=default` asks for WebGPU's default limits. */
  readonly portable: boolean;
}

/**
 * Runs `work` against the app in headless Chrome. It fails on any WebGPU error, so write files only after it returns.
 * A failure that names none of `files` gets their names put before it.
 */
export async function withSession<T>(files: readonly string[], work: (session: Session) => Promise<T>): Promise<T> {
  const portable = environmentChoice('TESSERA_LIMITS', ['default', 'adapter']) === 'default';
  const server = await startPageServer();
  try {
    const { browser, page } = await launchWithGpu(server.blankUrl);
    try {
      const requireNoGpuError = await watchGpuErrors(page);
      await page.goto(`${server.url}headless.html${portable ? '?limits=default' : ''}`);
      await page.evaluate('window.tesseraReady').catch((error: unknown) => {
        throw new NoGpuError(pageCause(error));
      });
      const result = await work({
        page,
        portable,
        inbox: () => server.inbox(),
        receiveFiles: (put, send) => server.receiveFiles(put, send),
        offer: (bytes) => server.offer(bytes),
        mount: (folder) => server.mount(folder),
      });
      await requireNoGpuError();
      return result;
    } catch (error) {
      if (error instanceof NoGpuError) throw error;
      throw new Error(naming(files, pageCause(error)), { cause: error });
    } finally {
      await browser.close();
    }
  } finally {
    await server.close();
  }
}
