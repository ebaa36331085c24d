/** A GLB of one mesh without textures. Its arrays go into the file as they are, so it is quick at any size. */
import { DEFAULT_MATERIAL, type Material } from '../../geometry/looks/material.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { MILLIMETRES_PER_METRE } from '../../geometry/maths/units.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { EMPTY_MODEL, type Model } from '../../geometry/models/model.ts';
import { NO_PART } from '../../geometry/models/parts.ts';
import { linearFromSrgb } from '../../geometry/pictures/srgb.ts';
import { WHITE_MATERIAL } from '../mesh/primitive.ts';
import type { MeshToWrite } from '../mesh/writer.ts';
import { glbOf } from './container.ts';

export type BareMesh = Pick<MeshToWrite, 'positions' | 'indices' | 'colors'> & {
  /** The exact ones, if they are known. */
  readonly bounds?: bounds.Bounds;
};

const [UNSIGNED_SHORT, UNSIGNED_INT, FLOAT] = [5123, 5125, 5126];
const [ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER] = [34962, 34963];
/** Making a blob copies its bytes, and this many take some ten milliseconds. */
const BYTES_AT_ONCE = 16 << 20;

const LINEAR_FROM_BYTE = Uint16Array.from({ length: 256 }, (_, byte) => Math.round(65535 * linearFromSrgb(byte / 255)));

/** glTF's colours are linear, and eight bits of those would band in the dark. */
export function linearColors(colors: Uint8Array): Uint16Array<ArrayBuffer> {
  const linear = new Uint16Array(colors.length);
  for (let i = 0; i < colors.length; i++) linear[i] = i % 4 < 3 ? LINEAR_FROM_BYTE[colors[i]] : 257 * colors[i];
  return linear;
}

const materialOf = ({ colors }: BareMesh): Material => (colors ? WHITE_MATERIAL : DEFAULT_MATERIAL);

async function blobOf(arrays: readonly ArrayBufferView<ArrayBuffer>[]): Promise<Blob> {
  const parts: Blob[] = [];
  for (const { buffer, byteOffset, byteLength } of arrays) {
    for (let at = 0; at < byteLength; at += BYTES_AT_ONCE) {
      if (at > 0) await new Promise((resolve) => setTimeout(resolve));
      parts.push(new Blob([new Uint8Array(buffer, byteOffset + at, Math.min(BYTES_AT_ONCE, byteLength - at))]));
    }
  }
  return new Blob(parts);
}

export async function writeGlb(mesh: BareMesh, origin: Vec3): Promise<Blob> {
  const { positions, indices, colors, bounds: box = bounds.ofPositions(positions) } = mesh;
  const { name, baseColor, metallic, roughness, doubleSided } = materialOf(mesh);
  const arrays = [indices, positions, ...(colors ? [linearColors(colors)] : [])];
  const count = positions.length / 3;
  const accessors = [
    { type: 'SCALAR', componentType: UNSIGNED_INT, count: indices.length },
    { type: 'VEC3', componentType: FLOAT, count, min: box.min, max: box.max },
    { type: 'VEC4', componentType: UNSIGNED_SHORT, count, normalized: true },
  ];
  const binary = await blobOf(arrays);
  const json = {
    asset: { generator: 'Tessera', version: '2.0' },
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0, ...(origin.some(Boolean) && { translation: origin }) }],
    meshes: [{ primitives: [{ indices: 0, attributes: { POSITION: 1, ...(colors && { COLOR_0: 2 }) }, material: 0 }] }],
    materials: [
      {
        name,
        doubleSided,
        pbrMetallicRoughness: { baseColorFactor: baseColor, metallicFactor: metallic, roughnessFactor: roughness },
      },
    ],
    accessors: arrays.map((_, bufferView) => ({ ...accessors[bufferView], bufferView })),
    bufferViews: arrays.map(({ byteLength }, i) => ({
      buffer: 0,
      byteOffset: arrays.slice(0, i).reduce((sum, earlier) => sum + earlier.byteLength, 0),
      byteLength,
      target: i === 0 ? ELEMENT_ARRAY_BUFFER : ARRAY_BUFFER,
    })),
    buffers: [{ byteLength: binary.size }],
  };
  return glbOf(json, binary);
}

/** What the file of `writeGlb` opens as. It shares the mesh's arrays. */
export function modelOfGlb(mesh: BareMesh, origin: Vec3): Model {
  const { positions, indices, colors, bounds: box = bounds.ofPositions(positions) } = mesh;
  const placing = mat4.translation(origin);
  return {
    ...EMPTY_MODEL,
    parts: [{ name: '', parent: NO_PART, end: 1, modelFromPart: placing, node: 0 }],
    primitives: [{ kind: 'triangles', positions, indices, colors, material: 0, bounds: box }],
    placements: [{ part: 0, primitive: 0, modelFromPrimitive: placing }],
    materials: [materialOf(mesh)],
    lights: [],
    cameras: [],
    usualMillimetresPerUnit: MILLIMETRES_PER_METRE,
  };
}
