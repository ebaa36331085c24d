import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';

const SAMPLE_MS = 20;

export interface MemoryWatch {
  /** The most that the page's process grew by since the last call, in bytes. Nothing where the system does not tell. */
  takeGrowth(): number | undefined;
  stop(): void;
}

function residentBytes(processId: number): number {
  try {
    return 1024 * Number(/^VmRSS:\s*(\d+)/m.exec(readFileSync(`/proc/${processId}/status`, 'utf8'))?.[1] ?? 0);
  } catch {
    return 0;
  }
}

/** Samples the memory of the page with its workers, which the page cannot see itself. It works on Linux. */
export async function watchMemory(page: Page): Promise<MemoryWatch> {
  const session = await page.context().browser()!.newBrowserCDPSession();
  const renderers = (await session.send('SystemInfo.getProcessInfo')).processInfo.filter(
    ({ type }) => type === 'renderer',
  );
  let [least, growth] = [Infinity, 0];
  const timer = setInterval(() => {
    const bytes = renderers.reduce((sum, { id }) => sum + residentBytes(id), 0);
    least = Math.min(least, bytes);
    growth = Math.max(growth, bytes - least);
  }, SAMPLE_MS).unref();
  return {
    takeGrowth() {
      const result = least > 0 ? growth : undefined;
      [least, growth] = [Infinity, 0];
      return result;
    },
    stop: () => clearInterval(timer),
  };
}
