/** glTF-Transform trusts a file's indices and sizes, so they are checked before it sees them. */
import { refuse } from '../format-error.ts';
import { checkInflation } from '../limits.ts';
import { COMPONENT_BYTES, COMPONENT_COUNTS, meshoptOf, type Gltf } from './schema.ts';

export function pick<T>(list: readonly T[], index: number, what: string): T {
  return list[index] ?? refuse(`it refers to ${what} ${index}, which is out of range: there are ${list.length}`);
}

function checkAccessors(gltf: Gltf): number {
  let decodedBytes = 0;
  gltf.accessors.forEach(({ bufferView, byteOffset, componentType, type, count, sparse }, index) => {
    const checkFits = (place: { bufferView: number; byteOffset: number }, items: number, itemBytes: number): void => {
      const view = pick(gltf.bufferViews, place.bufferView, 'buffer view');
      const end = place.byteOffset + (items - 1) * (view.byteStride ?? itemBytes) + itemBytes;
      if (end > view.byteLength) refuse(`accessor ${index} promises more data than its buffer view holds`);
    };
    const elementBytes = COMPONENT_BYTES[componentType] * COMPONENT_COUNTS[type];
    if (bufferView !== undefined) checkFits({ bufferView, byteOffset }, count, elementBytes);
    if (sparse) {
      checkFits(sparse.indices, sparse.count, COMPONENT_BYTES[sparse.indices.componentType]);
      checkFits(sparse.values, sparse.count, elementBytes);
    }
    decodedBytes += (count + (sparse?.count ?? 0)) * elementBytes;
  });
  return decodedBytes;
}

function checkBufferViews(gltf: Gltf, bufferBytes: readonly number[]): number {
  let decodedBytes = 0;
  gltf.bufferViews.forEach((view, index) => {
    const packed = meshoptOf(view);
    const { buffer, byteOffset, byteLength } = packed ?? view;
    if (byteOffset + byteLength > pick(bufferBytes, buffer, 'buffer')) {
      refuse(`buffer ${buffer} is cut off: buffer view ${index} reaches past its end`);
    }
    if (!packed) return;
    if (packed.count * packed.byteStride < view.byteLength)
      refuse(`buffer view ${index} unpacks to less than it promises`);
    decodedBytes += packed.count * packed.byteStride;
  });
  return decodedBytes;
}

export function checkGltf(gltf: Gltf, bufferBytes: readonly number[], limit: number): void {
  checkInflation(checkBufferViews(gltf, bufferBytes), limit);
  checkInflation(checkAccessors(gltf), limit);
  for (const { attributes, indices, extensions } of gltf.meshes.flatMap((mesh) => mesh.primitives)) {
    for (const index of Object.values(attributes)) pick(gltf.accessors, index, 'accessor');
    if (indices !== undefined) pick(gltf.accessors, indices, 'accessor');
    const draco = extensions?.KHR_draco_mesh_compression;
    if (draco) pick(gltf.bufferViews, draco.bufferView, 'buffer view');
  }
}
