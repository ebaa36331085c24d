import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig, type EnvironmentOptions, type Plugin, type Rolldown } from 'vite';
import { writeAppFiles } from './scripts/build/app-files.ts';
import { licenceList, noteSources } from './scripts/build/licences.ts';
import { linkedShaders } from './scripts/build/linked-shaders.ts';
import { writeOcctFiles } from './scripts/build/occt-files.ts';
import { writeTypes } from './scripts/build/types.ts';
import { joinPages, runtimeChunk, VIEWER_ENTRY } from './scripts/build/viewer-files.ts';
import { withoutEval } from './scripts/build/without-eval.ts';
import { FolderBackend } from './src/server/folder-backend.ts';
import { requestPath, sendError } from './src/server/http-error.ts';
import { isStorePath, serveStore } from './src/server/store-routes.ts';
import { createStore } from './src/server/store.ts';
import { keepSweeping } from './src/server/sweep.ts';

const APP_FOLDER = 'dist/app';

/** Mounts the share store in `npm run dev`, behind Vite's own check of the host name. */
const shareStore: Plugin = {
  name: 'tessera:share-store',
  async configureServer(server) {
    const store = createStore({ backend: await FolderBackend.open('.tessera'), appFolder: '.' });
    const stopSweeping = keepSweeping(store, console.error);
    server.httpServer?.once('close', () => void stopSweeping());
    server.middlewares.use((request, response, next) => {
      if (!isStorePath(requestPath(request))) return next();
      serveStore(request, response, store).catch((error) => sendError(request, response, error, console.error));
    });
  },
};

/** The FFT generates all of its WGSL, so the linker and the app's shaders stay out. */
const fftWithoutShaderFiles: Plugin = {
  name: 'tessera:fft-without-shader-files',
  enforce: 'pre',
  applyToEnvironment: ({ name }) => name === 'fft',
  load(id) {
    if (id.endsWith('/engine/gpu/linker.ts')) return 'export {};';
    if (!id.endsWith('/engine/gpu/shader-source.ts')) return undefined;
    return 'export function linkShader({ name }) { throw new Error(`tessera/fft has no shader ${name}`); }';
  },
};

/** Vite's scan does not enter workers. A package that it meets only later makes it reload the page, or the tests. */
export const WORKER_PACKAGES = [
  '@gltf-transform/core',
  '@gltf-transform/extensions',
  '@jsquash/jpeg/decode.js',
  '@jsquash/png/decode.js',
  '@jsquash/webp/decode.js',
  '@jsquash/webp/codec/enc/webp_enc.js',
  '@jsquash/webp/meta.js',
  '@zip.js/zip.js/lib/zip-core-custom.js',
  'comlink',
  'draco3dgltf/draco_decoder_gltf_nodejs.js',
  'draco3dgltf/draco_encoder_gltf_nodejs.js',
  'earcut',
  'ensure-string',
  'exifreader',
  'fflate',
  'fzstd',
  'hash-wasm',
  'ktx-parse',
  'manifold-3d',
  'meshoptimizer/decoder',
  'meshoptimizer/encoder',
  'meshoptimizer/simplifier',
  'p-limit',
  'saxes',
  'three',
  'three/examples/jsm/curves/NURBSCurve.js',
  'three/examples/jsm/libs/fflate.module.js',
  'three/examples/jsm/loaders/EXRLoader.js',
  'three/examples/jsm/loaders/usd/USDAParser.js',
  'three/examples/jsm/loaders/usd/USDCParser.js',
  'three/examples/jsm/loaders/usd/USDComposer.js',
  'zod',
];

/** Packages import Node's modules in branches that a browser never takes, and three-mesh-bvh exports one name twice. */
const HARMLESS =
  /externalized for browser compatibility, imported by "[^"]*node_modules|Conflicting namespaces: "[^"]*node_modules/;

const onLog: Rolldown.InputOptions['onLog'] = (level, log, report) => {
  if (!HARMLESS.test(log.message)) report(level, log);
};

const BUILDS: Record<string, EnvironmentOptions> = {
  client: {
    optimizeDeps: { include: WORKER_PACKAGES },
    build: {
      outDir: APP_FOLDER,
      chunkSizeWarningLimit: 4000,
      modulePreload: { polyfill: false },
      rolldownOptions: {
        input: { index: 'index.html', headless: 'headless.html', 'viewer-page': 'viewer.html', viewer: VIEWER_ENTRY },
        preserveEntrySignatures: 'allow-extension',
        output: {
          // `tessera/viewer` keeps its name from build to build.
          entryFileNames: ({ name }) => (name === 'viewer' ? 'viewer.js' : 'assets/[name]-[hash].js'),
          codeSplitting: { groups: [runtimeChunk()] },
        },
        onLog,
      },
    },
  },

  // It decides which of the two apps `index.html` fetches, so it shares no chunk with either.
  chooser: {
    consumer: 'client',
    build: {
      outDir: APP_FOLDER,
      emptyOutDir: false,
      copyPublicDir: false,
      rolldownOptions: { input: 'src/choose-page.ts' },
    },
  },

  // It needs nothing installed but playwright-core: even its WebAssembly is inlined.
  cli: {
    resolve: { noExternal: true, external: ['playwright-core'] },
    build: {
      ssr: true,
      outDir: 'dist/cli',
      copyPublicDir: false,
      target: 'node20',
      assetsInlineLimit: Infinity,
      rolldownOptions: {
        input: ['src/cli/main.ts', 'src/cli/team-thread.ts'],
        output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
      },
    },
  },

  // `tessera/fft`, as one module that imports nothing.
  fft: {
    consumer: 'client',
    build: {
      lib: { entry: 'src/engine/fft/library.ts', formats: ['es'], fileName: 'index' },
      outDir: 'dist/fft',
      copyPublicDir: false,
      rolldownOptions: { output: { codeSplitting: false } },
    },
  },
};

export default defineConfig(({ command }) => ({
  base: './',
  cacheDir: '.vite/app',
  plugins: [react(), withoutEval(), linkedShaders(), noteSources(), fftWithoutShaderFiles, shareStore],
  worker: { format: 'es', plugins: () => [withoutEval(), noteSources()], rolldownOptions: { onLog } },
  build: { reportCompressedSize: false },
  environments: command === 'build' ? BUILDS : { client: BUILDS.client },
  builder: {
    sharedConfigBuild: true,
    async buildApp(builder) {
      for (const name of Object.keys(BUILDS)) await builder.build(builder.environments[name]);
      await joinPages(APP_FOLDER);
      await writeTypes('dist/types');
      await writeOcctFiles(APP_FOLDER);
      await writeFile(join(APP_FOLDER, 'licences.txt'), licenceList());
      await writeAppFiles(APP_FOLDER);
    },
  },
}));
