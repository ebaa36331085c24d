/** For tests: a small glTF of triangles, with whatever JSON is given in place of its own. */
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { COMPONENT_COUNTS } from './schema.ts';

interface TestAccessor {
  readonly type: keyof typeof COMPONENT_COUNTS;
  readonly array: Int16Array | Uint8Array | Uint16Array | Float32Array;
  readonly byteStride?: number;
}

const COMPONENT_TYPES: Record<string, number> = {
  Int16Array: 5122,
  Uint8Array: 5121,
  Uint16Array: 5123,
  Float32Array: 5126,
};

export const floats = (type: TestAccessor['type'], ...values: (number | number[])[]): TestAccessor => ({
  type,
  array: new Float32Array(values.flat()),
});

// prettier-ignore
export const TRIANGLE = [[0, 0, 0], [2, 0, 0], [0, 3, 0]];

export const meshOf = (primitive = {}, rest = {}): object => ({
  meshes: [{ primitives: [{ attributes: { POSITION: 0 }, ...primitive }], ...rest }],
});

/** Each accessor gets a view and an embedded buffer of its own. */
export function gltf(json = {}, accessors = [floats('VEC3', ...TRIANGLE)]): SourceFile {
  const document = {
    asset: { version: '2.0' },
    buffers: accessors.map(({ array }) => ({
      byteLength: array.byteLength,
      uri: `data:;base64,${btoa(Array.from(new Uint8Array(array.buffer), (byte) => String.fromCharCode(byte)).join(''))}`,
    })),
    bufferViews: accessors.map(({ array, byteStride }, buffer) => ({
      buffer,
      byteLength: array.byteLength,
      byteStride,
    })),
    accessors: accessors.map(({ array, ...accessor }, bufferView) => ({
      bufferView,
      componentType: COMPONENT_TYPES[array.constructor.name],
      count: array.length / COMPONENT_COUNTS[accessor.type],
      ...accessor,
    })),
    ...meshOf(),
    nodes: [{ mesh: 0 }],
    scenes: [{ nodes: [0] }],
    ...json,
  };
  return { path: 'a.gltf', blob: new Blob(['\ufeff', JSON.stringify(document)]) };
}
