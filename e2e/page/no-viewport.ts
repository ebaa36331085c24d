import type { BrowserContext } from '@playwright/test';

/** For tests that look at no picture: a page that draws spends most of its start compiling, on a software GPU. */
export async function hideViewport(context: BrowserContext) {
  await context.addInitScript(() => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync('canvas { display: none !important }');
    document.adoptedStyleSheets = [sheet];
  });
}
