import { Document, Logger, WebIO, type Accessor, type GLTF } from '@gltf-transform/core';
import { KHRDracoMeshCompression } from '@gltf-transform/extensions';
import type { Bytes } from '../../bytes/read.ts';
import { loadOnce, loadWasm } from '../../wasm.ts';
import { decodeDraft, isStored, separateAccessors } from './arrays.ts';
import { addView, type Draft } from './draft.ts';
import { declareExtension, removeExtension } from './extensions.ts';
import { DRACO, dropUnused, extensionOf, indicesIn, primitivesOf, USERS } from './indices.ts';

/** Above Draco's defaults, which show as cracks between a building's parts and as a swim in tiled textures. */
const BITS = { POSITION: 16, NORMAL: 10, TEX_COORD: 14, COLOR: 16, GENERIC: 16 };
export const TRIANGLES = 4;

const loadEncoder = loadOnce(async () => {
  const [{ default: createEncoder }, wasmBinary] = await Promise.all([
    import('draco3dgltf/draco_encoder_gltf_nodejs.js'),
    loadWasm('draco3dgltf/draco_encoder.wasm', () => import('draco3dgltf/draco_encoder.wasm?url')),
  ]);
  return createEncoder({ wasmBinary });
});

type Geometry = Pick<GLTF.IMeshPrimitive, 'attributes' | 'indices' | 'extensions'>;

/** glTF-Transform compresses the primitive in a file of its own, whose view and accessors then join the draft. */
async function addCompressed(draft: Draft, given: Geometry, decoded: readonly Accessor[]): Promise<Geometry> {
  const document = new Document().setLogger(new Logger(Logger.Verbosity.ERROR));
  const [buffer, alone] = [document.createBuffer(), document.createPrimitive()];
  const create = (): Accessor => document.createAccessor('', buffer);
  for (const [name, index] of Object.entries(given.attributes)) {
    const from = decoded[index];
    const copy = create().setType(from.getType()).setArray(from.getArray()).setNormalized(from.getNormalized());
    alone.setAttribute(name, copy);
  }
  const inOrder = (): Uint32Array<ArrayBuffer> =>
    Uint32Array.from({ length: decoded[given.attributes.POSITION].getCount() }, (_, vertex) => vertex);
  alone.setIndices(create().setArray(given.indices === undefined ? inOrder() : decoded[given.indices].getArray()));
  document.createMesh().addPrimitive(alone);
  document.createExtension(KHRDracoMeshCompression).setRequired(true).setEncoderOptions({ quantizationBits: BITS });
  const io = new WebIO().registerExtensions([KHRDracoMeshCompression]);
  const { json, resources } = await io
    .registerDependencies({ 'draco3d.encoder': await loadEncoder() })
    .writeJSON(document);

  const [written] = primitivesOf(json);
  const draco = extensionOf(written, DRACO);
  if (!draco) return given;
  const { byteOffset = 0, byteLength } = json.bufferViews![draco.bufferView as number];
  const bytes = Object.values(resources)[0].subarray(byteOffset, byteOffset + byteLength) as Bytes;
  const add = (index: number, original = -1): number => {
    const { name, extras } = draft.json.accessors![original] ?? {};
    return draft.json.accessors!.push({ ...json.accessors![index], name, extras }) - 1;
  };
  const attributes = Object.entries(given.attributes).map(([name, old]) => [name, add(written.attributes[name], old)]);
  declareExtension(draft.json, DRACO, true);
  return {
    attributes: Object.fromEntries(attributes) as Geometry['attributes'],
    indices: add(written.indices!, given.indices),
    extensions: { [DRACO]: { ...draco, bufferView: addView(draft, bytes) } },
  };
}

/** Compresses the lists of triangles. Draco renumbers vertices, so those with morph targets stay as they are. */
export async function compressWithDraco(draft: Draft): Promise<void> {
  const { json } = draft;
  const fits = (primitive: GLTF.IMeshPrimitive): boolean => {
    const { mode = TRIANGLES, targets, attributes, indices = attributes.POSITION } = primitive;
    const hasTriangles = mode === TRIANGLES && 'POSITION' in attributes && json.accessors![indices].count >= 3;
    return hasTriangles && !targets?.length && !extensionOf(primitive, DRACO);
  };
  const primitives = primitivesOf(json).filter(fits);
  if (primitives.length === 0) return;
  const decoded = await decodeDraft(draft, false);
  const done = new Map<string, Geometry>();
  for (const primitive of primitives) {
    const { attributes, indices, extensions } = primitive;
    const key = JSON.stringify([attributes, indices]);
    if (!done.has(key)) done.set(key, await addCompressed(draft, { attributes, indices }, decoded));
    const geometry = structuredClone(done.get(key)!);
    if (geometry.extensions)
      Object.assign(primitive, geometry, { extensions: { ...extensions, ...geometry.extensions } });
  }
  const used = new Set(indicesIn(USERS.accessors(json)));
  const vacated = new Set(
    json.accessors!.flatMap(({ bufferView }, index) => (used.has(index) ? [] : (bufferView ?? []))),
  );
  separateAccessors(draft, decoded, ({ bufferView = -1 }, index) => used.has(index) && vacated.has(bufferView));
  dropUnused(json, 'accessors');
}

/** The values of every accessor that has some. The primitives lose Draco's data, so the caller must store the values. */
export async function takeValues(draft: Draft): Promise<(Accessor | undefined)[]> {
  const decoded = await decodeDraft(draft);
  const inDraco = new Set<number | undefined>();
  for (const primitive of primitivesOf(draft.json).filter((each) => extensionOf(each, DRACO))) {
    for (const index of [primitive.indices, ...Object.values(primitive.attributes)]) inDraco.add(index);
    removeExtension(primitive, DRACO);
  }
  return decoded.map((values, index) =>
    inDraco.has(index) || isStored(draft.json.accessors![index]) ? values : undefined,
  );
}

/** Undoes both Draco and meshopt. */
export async function decompress(draft: Draft): Promise<void> {
  if (!draft.json.extensionsUsed?.some((name) => name.endsWith('_compression'))) return;
  const values = await takeValues(draft);
  separateAccessors(draft, values as Accessor[], (_, index) => !!values[index]);
}
