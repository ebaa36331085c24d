import { defineConfig, type Plugin } from 'vite';

/** The FFT generates all of its WGSL, so the linker and the app's shaders stay out. */
const withoutShaderFiles: Plugin = {
  name: 'tessera:without-shader-files',
  enforce: 'pre',
  load(id) {
    if (!id.endsWith('/engine/gpu/shader-source.ts')) return undefined;
    return 'export function linkShader({ name }) { throw new Error(`tessera/fft has no shader ${name}`); }';
  },
};

/** The package export `tessera/fft`, as one module that imports nothing. `tsconfig.fft.json` writes its types. */
export default defineConfig({
  publicDir: false,
  cacheDir: '.vite/fft',
  plugins: [withoutShaderFiles],
  build: {
    lib: { entry: 'src/engine/fft/library.ts', formats: ['es'], fileName: 'index' },
    outDir: 'dist/fft',
    reportCompressedSize: false,
    rolldownOptions: { output: { codeSplitting: false } },
  },
});
