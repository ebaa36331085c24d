import { resolve } from 'node:path';
import { playwright } from '@vitest/browser-playwright';
import { defineConfig } from 'vitest/config';
import { linkedShaders } from './scripts/build/linked-shaders.ts';
import { withoutEval } from './scripts/build/without-eval.ts';
import { RUNS_ALL } from './scripts/runs-all.ts';
import { testLaunchOptions } from './src/cli/chrome.ts';
import { WORKER_PACKAGES } from './vite.config.ts';

const corpus = process.env.TESSERA_CORPUS ? resolve(process.env.TESSERA_CORPUS) : '';

/** Tests skip their slowest cases unless `import.meta.env.RUNS_ALL` is set. */
const env = { RUNS_ALL: RUNS_ALL ? '1' : '' };

export default defineConfig({
  test: {
    projects: [
      {
        cacheDir: '.vite/unit',
        plugins: [withoutEval(), linkedShaders()],
        test: {
          name: 'unit',
          env,
          include: ['{src,scripts}/**/*.test.ts'],
          exclude: ['**/*.gpu.test.ts'],
          testTimeout: 120_000,
        },
      },
      {
        cacheDir: '.vite/gpu',
        plugins: [withoutEval(), linkedShaders()],
        // Where the page can fetch real data from; empty without it.
        define: { 'import.meta.env.CORPUS_URL': JSON.stringify(corpus && `/@fs/${corpus}`) },
        server: { fs: { strict: false } },
        optimizeDeps: { include: WORKER_PACKAGES },
        test: {
          name: 'gpu',
          env,
          include: ['src/**/*.gpu.test.ts'],
          testTimeout: 300_000,
          hookTimeout: 120_000,
          fileParallelism: false,
          // The files then share their modules, and with them the devices and kernels of `testGpu`.
          isolate: false,
          browser: {
            enabled: true,
            headless: true,
            screenshotFailures: false,
            connectTimeout: 180_000,
            provider: playwright({ launchOptions: testLaunchOptions() }),
            instances: [{ browser: 'chromium' }],
          },
        },
      },
    ],
  },
});
