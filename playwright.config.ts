import { defineConfig } from '@playwright/test';
import { testLaunchOptions } from './src/cli/chrome.ts';

/** Tests the built app: run `npm run build` first. */
export default defineConfig({
  testDir: 'e2e',
  // The software GPU takes every core it finds; a second worker fills the time that goes to starting and compiling.
  workers: 2,
  timeout: 300_000,
  expect: { timeout: 60_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  webServer: {
    // A breach of the policy is a console error, which fails a page's test.
    command: 'node bin/tessera.js serve --port 0 --csp --data test-results/store',
    // Playwright hands the named group to its workers as TESSERA_TEST_URL.
    wait: { stdout: /(?<tessera_test_url>http:\/\/\S+)/ },
  },
  use: {
    actionTimeout: 90_000,
    baseURL: process.env.TESSERA_TEST_URL,
    launchOptions: testLaunchOptions(),
    // It would fetch the whole app in each test. The offline test allows it.
    serviceWorkers: 'block',
    // A progress bar that sweeps would keep both cores painting.
    contextOptions: { reducedMotion: 'reduce' },
    screenshot: 'only-on-failure',
  },
});
