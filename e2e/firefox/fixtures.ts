import { expect, test as base } from '@playwright/test';
import puppeteer, { type Browser, type BrowserContext, type Page } from 'puppeteer-core';

const PREFERENCES = {
  'dom.webgpu.enabled': true,
  'dom.webgpu.workers.enabled': true,
  'gfx.webgpu.ignore-blocklist': true,
  // Firefox fetches a tab's icon at a time of its own, and logs an error if the page goes away meanwhile.
  'browser.chrome.site_icons': false,
};

/** Runs in the page, before the app. */
function reportGpuErrors() {
  const requestDevice = Reflect.get(GPUAdapter.prototype, 'requestDevice');
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    const device = await requestDevice.call(this, descriptor);
    device.addEventListener('uncapturederror', ({ error }) => console.error(`WebGPU: ${error.message}`));
    return device;
  };
}

/**
 * Playwright drives only its own build of Firefox, so Puppeteer drives the one that users have. `visit` opens an
 * address in a clean context. Any WebGPU error, console error or exception fails the test.
 */
export const test = base.extend<{ visit: (url: string) => Promise<Page> }, { firefox: Browser }>({
  firefox: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, provide) => {
      const firefox = await puppeteer.launch({
        browser: 'firefox',
        executablePath: process.env.TESSERA_TEST_FIREFOX,
        extraPrefsFirefox: PREFERENCES,
        defaultViewport: { width: 860, height: 480 },
        protocolTimeout: 300_000,
        timeout: 120_000,
      });
      await provide(firefox);
      await firefox.close();
    },
    { scope: 'worker' },
  ],

  async visit({ firefox, baseURL }, provide) {
    const contexts: BrowserContext[] = [];
    const errors: string[] = [];
    await provide(async (url) => {
      contexts.push(await firefox.createBrowserContext());
      const page = await contexts.at(-1).newPage();
      page.setDefaultTimeout(120_000);
      page.on('pageerror', (error) => errors.push(String(error)));
      page.on('console', (message) => {
        if (message.type() === 'error') errors.push(message.text());
      });
      await page.evaluateOnNewDocument(reportGpuErrors);
      await page.goto(new URL(url, baseURL).href);
      await page.evaluate(() => window.tessera.idle());
      return page;
    });
    // Closing a context ends its service worker, which fails the requests that it was answering.
    const beforeClosing = [...errors];
    for (const context of contexts) await context.close();
    expect(beforeClosing).toEqual([]);
  },
});

export { expect };
