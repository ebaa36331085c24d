import { defineConfig } from 'vite';

/** The command line, bundled so that it needs nothing installed but playwright-core. */
export default defineConfig({
  publicDir: false,
  cacheDir: '.vite/cli',
  ssr: { noExternal: true, external: ['playwright-core'] },
  build: {
    ssr: 'src/cli/main.ts',
    outDir: 'dist/cli',
    target: 'node20',
    rolldownOptions: { output: { entryFileNames: 'main.js', chunkFileNames: '[name]-[hash].js' } },
  },
});
