import loadModule from 'manifold-3d';
import { loadOnce, loadWasm } from './wasm.ts';

export const loadManifold = loadOnce(async () => {
  const wasmBinary = await loadWasm('manifold-3d/manifold.wasm', () => import('manifold-3d/manifold.wasm?url'));
  const module = await loadModule({ wasmBinary, locateFile: () => 'manifold.wasm' } as Parameters<
    typeof loadModule
  >[0]);
  module.setup();
  return module;
});
