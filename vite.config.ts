import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vite';
import { appFiles } from './scripts/app-files.ts';
import { FolderBackend } from './src/server/folder-backend.ts';
import { requestPath, sendError } from './src/server/http-error.ts';
import { isStorePath, serveStore } from './src/server/store-routes.ts';
import { createStore } from './src/server/store.ts';

/** Mounts the share store in `npm run dev`, behind Vite's own check of the host name. */
const shareStore: Plugin = {
  name: 'tessera:share-store',
  async configureServer(server) {
    const store = createStore({ backend: await FolderBackend.open('.tessera') });
    server.middlewares.use((request, response, next) => {
      if (!isStorePath(requestPath(request))) return next();
      serveStore(request, response, store).catch((error) => sendError(request, response, error, console.error));
    });
  },
};

/** Vite's scan does not enter workers. A package that it meets only later makes it reload the page, or the tests. */
export const WORKER_PACKAGES = [
  '@gltf-transform/core',
  '@gltf-transform/extensions',
  '@jsquash/webp/decode.js',
  '@jsquash/webp/codec/enc/webp_enc.js',
  '@jsquash/webp/meta.js',
  'comlink',
  'draco3dgltf/draco_decoder_gltf_nodejs.js',
  'earcut',
  'fflate',
  'fzstd',
  'hash-wasm',
  'ktx-parse',
  'meshoptimizer/decoder',
  'meshoptimizer/simplifier',
  'watlas',
  'zod',
];

export default defineConfig({
  base: './',
  cacheDir: '.vite/app',
  plugins: [react(), shareStore, appFiles],
  optimizeDeps: { include: WORKER_PACKAGES },
  worker: { format: 'es' },
  build: {
    outDir: 'dist/app',
    reportCompressedSize: false,
    chunkSizeWarningLimit: 4000,
    rolldownOptions: {
      input: ['index.html', 'headless.html'],
      onLog(level, log, report) {
        // Some packages import Node's modules in branches that a browser never takes.
        if (!/externalized for browser compatibility, imported by "[^"]*node_modules/.test(log.message))
          report(level, log);
      },
    },
  },
});
