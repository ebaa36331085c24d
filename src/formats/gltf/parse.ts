/**
 * Checks a glTF's JSON. An assembly has hundreds of thousands of accessors, views, meshes and nodes, on which the schema
 * alone takes seconds. So the plainest kind of each is recognised here, and the schema judges all others.
 */
import type { z } from 'zod';
import { checkShape } from '../bytes/json.ts';
import { COMPONENT_BYTES, COMPONENT_COUNTS, gltfSchema, LARGEST_REAL, type Gltf } from './schema.ts';

// oxlint-disable-next-line no-explicit-any -- JSON whose every field is tested before it is used
type Unchecked = Record<string, any>;

const isWhole = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0;
const mayBeWhole = (value: unknown): boolean => value === undefined || isWhole(value);
const isReal = (value: unknown): boolean => typeof value === 'number' && Math.abs(value) <= LARGEST_REAL;
const mayBeReals = (values: unknown, length: number): boolean =>
  values === undefined || (Array.isArray(values) && values.length === length && values.every(isReal));
const isRecord = (value: unknown): value is Unchecked => (value as object)?.constructor === Object;
const nameOf = ({ name }: Unchecked): string | undefined => (typeof name === 'string' ? name : undefined);

/** Each returns what the schema would, or false for an item that is not of the plainest kind. */
const PLAIN = {
  bufferViews: ({ buffer, byteOffset = 0, byteLength, byteStride, extensions }) =>
    extensions === undefined &&
    isWhole(buffer) &&
    isWhole(byteOffset) &&
    isWhole(byteLength) &&
    mayBeWhole(byteStride) && { buffer, byteOffset, byteLength, byteStride: byteStride || undefined },

  accessors: ({ bufferView, byteOffset = 0, componentType, type, count, normalized, sparse }) =>
    sparse === undefined &&
    isWhole(bufferView) &&
    isWhole(byteOffset) &&
    isWhole(count) &&
    isWhole(componentType) &&
    componentType in COMPONENT_BYTES &&
    typeof type === 'string' &&
    Object.hasOwn(COMPONENT_COUNTS, type) &&
    (normalized === undefined || typeof normalized === 'boolean') &&
    ({ bufferView, byteOffset, componentType, type, count, normalized } as Gltf['accessors'][number]),

  meshes: (mesh) =>
    mesh.weights === undefined &&
    Array.isArray(mesh.primitives) &&
    mesh.primitives.every(isPlainPrimitive) && {
      name: nameOf(mesh),
      primitives: mesh.primitives.map(({ attributes, indices, material, mode }) => ({
        attributes: { ...attributes },
        indices,
        material,
        mode,
        targets: [],
      })),
    },

  nodes: (node) => {
    const { children = [], mesh, matrix, translation, rotation, scale } = node;
    return (
      [node.skin, node.camera, node.weights, node.extensions].every((value) => value === undefined) &&
      Array.isArray(children) &&
      children.every(isWhole) &&
      mayBeWhole(mesh) &&
      mayBeReals(matrix, 16) &&
      mayBeReals(translation, 3) &&
      mayBeReals(rotation, 4) &&
      mayBeReals(scale, 3) && {
        name: nameOf(node),
        children: [...children],
        ...(node.extras?.tesseraBody === true && { extras: { tesseraBody: true as const } }),
        mesh,
        matrix,
        translation,
        rotation,
        scale,
      }
    );
  },
} satisfies { [List in keyof Gltf]?: (item: Unchecked) => (Gltf[List] & unknown[])[number] | false };

const isPlainPrimitive = (primitive: unknown): boolean =>
  isRecord(primitive) &&
  primitive.targets === undefined &&
  primitive.extensions === undefined &&
  isRecord(primitive.attributes) &&
  Object.values(primitive.attributes).every(isWhole) &&
  mayBeWhole(primitive.indices) &&
  mayBeWhole(primitive.material) &&
  (primitive.mode === undefined || (isWhole(primitive.mode) && primitive.mode <= 6));

/** Refuses JSON of another shape, saying where it first differs. */
export function parseGltf(json: unknown): Gltf {
  if (!isRecord(json)) return checkShape(json, gltfSchema, 'valid glTF');
  const [rest, lists] = [{ ...json }, {} as Unchecked];
  for (const [list, plain] of Object.entries(PLAIN)) {
    if (!Array.isArray(json[list])) continue;
    const schema: z.ZodType = gltfSchema.shape[list as keyof typeof PLAIN].unwrap().element;
    const items = json[list].map((item) => (isRecord(item) && plain(item)) || schema.safeParse(item).data);
    if (!items.includes(undefined)) [lists[list], rest[list]] = [items, undefined];
  }
  return { ...checkShape(rest, gltfSchema, 'valid glTF'), ...lists };
}
