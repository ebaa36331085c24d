import type { BrowserContext } from '@playwright/test';

/** Runs in the page, before the app. */
export function hideCanvases() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('.stage > canvas { display: none !important }');
  document.adoptedStyleSheets = [sheet];
}

/** For tests that look at no picture: a page that draws spends most of its start compiling, on a software GPU. */
export async function hideViewport(context: BrowserContext) {
  await context.addInitScript(hideCanvases);
}
