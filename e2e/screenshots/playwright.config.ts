import { defineConfig } from '@playwright/test';
import tests from '../../playwright.config.ts';

/** `npm run screenshots` retakes the guide's pictures from the last build. */
export default defineConfig({
  ...tests,
  testDir: '.',
  testMatch: 'guide.shots.ts',
  outputDir: '../../test-results/screenshots',
  workers: 1,
  // A software GPU takes minutes to remesh, or to publish splats.
  timeout: 1_800_000,
  use: { ...tests.use, actionTimeout: 240_000 },
  webServer: [tests.webServer].flat().map((server) => ({ ...server, cwd: '../..' })),
});
