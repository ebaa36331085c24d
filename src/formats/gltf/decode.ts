/** glTF-Transform turns buffers into accessors: interleaved, sparse, or compressed by Draco or meshopt. */
import { Logger, WebIO, type Accessor, type GLTF } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import type { Bytes } from '../bytes/read.ts';
import { messageOf, refuse } from '../format-error.ts';
import { loadOnce, loadWasm } from '../wasm.ts';
import { meshoptOf, type Gltf } from './schema.ts';

const loadDraco = loadOnce(async () => {
  const [{ default: createDecoder }, wasmBinary] = await Promise.all([
    import('draco3dgltf/draco_decoder_gltf_nodejs.js'),
    loadWasm('draco3dgltf/draco_decoder_gltf.wasm', () => import('draco3dgltf/draco_decoder_gltf.wasm?url')),
  ]);
  return { createDecoder, wasmBinary };
});

async function loadMeshopt(): Promise<unknown> {
  const { MeshoptDecoder } = await import('meshoptimizer/decoder');
  await MeshoptDecoder.ready;
  return MeshoptDecoder;
}

/** The file's accessors, in its order. */
export async function decodeAccessors(gltf: Gltf, buffers: readonly Bytes[]): Promise<Accessor[]> {
  const compressed = gltf.meshes
    .flatMap((mesh) => mesh.primitives)
    .filter(({ extensions }) => extensions?.KHR_draco_mesh_compression)
    .map(({ attributes, indices, extensions }) => ({ attributes, indices, extensions }));
  const io = new WebIO().setLogger(new Logger(Logger.Verbosity.SILENT));
  const extensionsUsed: string[] = [];
  if (compressed.length > 0) {
    const { createDecoder, wasmBinary } = await loadDraco();
    // A new instance for each file, since a damaged one can leave its heap unusable.
    const decoder = await createDecoder({ wasmBinary, printErr: () => undefined });
    io.registerExtensions([KHRDracoMeshCompression]).registerDependencies({ 'draco3d.decoder': decoder });
    extensionsUsed.push(KHRDracoMeshCompression.EXTENSION_NAME);
  }
  if (gltf.bufferViews.some(meshoptOf)) {
    io.registerExtensions([EXTMeshoptCompression]).registerDependencies({ 'meshopt.decoder': await loadMeshopt() });
    extensionsUsed.push(EXTMeshoptCompression.EXTENSION_NAME);
  }

  const json = {
    asset: { version: '2.0' },
    extensionsUsed,
    buffers: buffers.map(({ byteLength }, index) => ({ uri: `${index}.bin`, byteLength })),
    // Khronos's version of the meshopt extension differs only in what the decoder accepts.
    bufferViews: gltf.bufferViews.map((view) => ({
      ...view,
      extensions: { EXT_meshopt_compression: meshoptOf(view) },
    })),
    accessors: gltf.accessors,
    meshes: [{ primitives: compressed }],
  } as GLTF.IGLTF;
  const resources = Object.fromEntries(buffers.map((bytes, index) => [`${index}.bin`, bytes]));
  try {
    return (await io.readJSON({ json, resources })).getRoot().listAccessors();
  } catch (error) {
    return refuse(`its geometry is damaged (${messageOf(error)})`);
  }
}
