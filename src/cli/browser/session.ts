import type { Browser, Page } from 'playwright-core';
import { environmentChoice } from '../environment.ts';
import { naming, NoGpuError, UsageError } from '../errors.ts';
import { watchGpuErrors } from './gpu-errors.ts';
import { launchWithGpu, type LaunchOptions } from './launch.ts';
import { pageCause } from './page-cause.ts';
import { startPageServer, type PageServer } from './page-server.ts';

/** headless.html, ready, with `window.tessera`. */
export interface Session extends Pick<PageServer, 'inbox' | 'receiveFiles' | 'offer' | 'mount'> {
  readonly page: Page;
  /** Whether `TESSERA_LIMITS=default` asks for WebGPU's default limits. */
  readonly portable: boolean;
}

export interface SessionOptions {
  /** The work changes nothing in the page but its scene, so the page can serve again, with its kernels compiled. */
  readonly leavesPage?: boolean;
  /** Closes the page. */
  readonly signal?: AbortSignal;
}

interface Loaded {
  readonly page: Page;
  readonly requireNoGpuError: () => Promise<void>;
}

/** One browser for any number of sessions, one at a time. It is started when it is first needed, and again after a crash. */
export class Sessions {
  readonly #portable = environmentChoice('TESSERA_LIMITS', ['default', 'adapter']) === 'default';
  readonly #launch: LaunchOptions;
  #server: Promise<PageServer> | undefined;
  #browser: Browser | undefined;
  #next: Promise<Loaded> | undefined;

  constructor(launch: LaunchOptions = {}) {
    this.#launch = launch;
  }

  /** Loads the page for the next session. */
  async warmUp(): Promise<void> {
    await (this.#next ??= this.#load());
  }

  /**
   * Runs `work` against the app in headless Chrome. It fails on any WebGPU error, so write files only after it returns.
   * A failure that names none of `files` gets their names put before it.
   */
  async with<T>(
    files: readonly string[],
    work: (session: Session) => Promise<T>,
    { leavesPage, signal }: SessionOptions = {},
  ): Promise<T> {
    const waiting = await this.#next?.catch(() => undefined);
    this.#next = undefined;
    const server = await (this.#server ??= startPageServer());
    server.forget();
    let loaded: Loaded | undefined;
    const close = (): Promise<unknown> | undefined =>
      loaded?.page
        .context()
        .close()
        .catch(() => undefined);
    const onAbort = (): void => void close();
    signal?.addEventListener('abort', onAbort);
    try {
      loaded = waiting && !waiting.page.isClosed() ? waiting : await this.#load();
      signal?.throwIfAborted();
      const { page, requireNoGpuError } = loaded;
      const result = await work({ ...server, page, portable: this.#portable });
      await requireNoGpuError();
      const used = loaded;
      if (leavesPage) this.#next = page.evaluate(() => window.tesseraReset()).then(() => used);
      else void close();
      this.#next?.catch(onAbort);
      return result;
    } catch (error) {
      await close();
      if (error instanceof NoGpuError || error instanceof UsageError) throw error;
      throw new Error(naming(files, pageCause(error)), { cause: error });
    } finally {
      signal?.removeEventListener('abort', onAbort);
    }
  }

  async close(): Promise<void> {
    await this.#browser?.close();
    await (await this.#server)?.close();
  }

  async #load(): Promise<Loaded> {
    const server = await (this.#server ??= startPageServer());
    let page: Page;
    if (this.#browser?.isConnected()) page = await this.#browser.newPage();
    else ({ browser: this.#browser, page } = await launchWithGpu(server.blankUrl, this.#launch));
    page.setDefaultTimeout(0);
    const requireNoGpuError = await watchGpuErrors(page);
    await page.goto(`${server.url}headless.html${this.#portable ? '?limits=default' : ''}`);
    await page.evaluate('window.tesseraReady').catch((error: unknown) => {
      throw new NoGpuError(pageCause(error));
    });
    return { page, requireNoGpuError };
  }
}

/** As `Sessions.with`, in a browser of its own. */
export async function withSession<T>(files: readonly string[], work: (session: Session) => Promise<T>): Promise<T> {
  const sessions = new Sessions();
  try {
    return await sessions.with(files, work);
  } finally {
    await sessions.close();
  }
}
