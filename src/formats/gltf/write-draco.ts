import { Logger, type Document, type PlatformIO } from '@gltf-transform/core';
import { KHRDracoMeshCompression } from '@gltf-transform/extensions';
import { loadOnce, loadWasm } from '../wasm.ts';

/** Above Draco's defaults, which show as cracks between a building's parts and as a swim in tiled textures. */
const BITS = { POSITION: 16, NORMAL: 10, TEX_COORD: 14 };

const loadEncoder = loadOnce(async () => {
  const [{ default: createEncoder }, wasmBinary] = await Promise.all([
    import('draco3dgltf/draco_encoder_gltf_nodejs.js'),
    loadWasm('draco3dgltf/draco_encoder.wasm', () => import('draco3dgltf/draco_encoder.wasm?url')),
  ]);
  return createEncoder({ wasmBinary });
});

/** Has `io` compress the document's triangles as it writes them. Lines and points stay as they are. */
export async function compressWithDraco(document: Document, io: PlatformIO): Promise<void> {
  io.registerDependencies({ 'draco3d.encoder': await loadEncoder() });
  document.setLogger(new Logger(Logger.Verbosity.ERROR));
  document.createExtension(KHRDracoMeshCompression).setRequired(true).setEncoderOptions({ quantizationBits: BITS });
}
