import type { JSHandle, Page } from 'playwright-core';
import { progressShare } from '../terminal.ts';

/** An `onProgress` for a call in the page, which shows on the terminal. Ask once for each page. */
export async function progressFrom(page: Page, doing: string): Promise<JSHandle<(share: number) => void>> {
  await page.exposeFunction('tesseraProgress', (share: number) => {
    try {
      progressShare(doing, share);
    } catch {
      // The step was given up, and its page is being closed.
    }
  });
  return page.evaluateHandle(() => Reflect.get(window, 'tesseraProgress') as (share: number) => void);
}
