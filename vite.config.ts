import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  base: './',
  cacheDir: '.vite/app',
  plugins: [react()],
  worker: { format: 'es' },
  build: { outDir: 'dist/app' },
});
