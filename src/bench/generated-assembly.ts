/** A glTF of many small parts, which stand in a cube of cells one unit wide. */
import { glbOf } from '../formats/gltf/container.ts';
import * as bounds from '../geometry/maths/bounds.ts';
import { seededRandom } from '../geometry/maths/random.ts';
import { polar, sampleGrid, tessellate, TURN } from '../ops/samples/surface.ts';

export interface AssemblyShape {
  readonly partCount: number;
  /** The parts take these in turn. */
  readonly meshCount: number;
  readonly materialCount: number;
}

const PARTS_PER_GROUP = 100;
const [AROUND, DOWN] = [8, 6];
/** No part reaches farther from the middle of its cell. */
export const PART_RADIUS = 0.45;

const FLOAT = 5126;
const UNSIGNED_SHORT = 5123;

/** Each mesh is a ball of 96 triangles with sides of its own lengths, and has its own accessors and its own bytes. */
export function generatedAssembly({ partCount, meshCount, materialCount }: AssemblyShape): Blob {
  const random = seededRandom(1);
  const onBall = (u: number, v: number): readonly [number, number, number] =>
    polar(Math.sin(Math.PI * v), TURN * u, Math.cos(Math.PI * v));
  const [unit, { indices: corners }] = [sampleGrid(onBall, AROUND, DOWN), tessellate(onBall, AROUND, DOWN)];
  const [positions, normals] = [0, 1].map(() => new Float32Array(unit.length * meshCount));
  const indices = new Uint16Array(corners.length * meshCount);
  const accessors: object[] = [];
  const meshes = Array.from({ length: meshCount }, (_, mesh) => {
    const sides = [0, 1, 2].map(() => PART_RADIUS * (0.6 + 0.4 * random()));
    const own = unit.map((value, i) => value * sides[i % 3]);
    positions.set(own, mesh * unit.length);
    normals.set(unit, mesh * unit.length);
    indices.set(corners, mesh * corners.length);
    const vectors = { byteOffset: mesh * unit.byteLength, componentType: FLOAT, count: unit.length / 3, type: 'VEC3' };
    accessors.push(
      { ...vectors, bufferView: 0, ...bounds.ofPositions(own) },
      { ...vectors, bufferView: 1 },
      {
        bufferView: 2,
        byteOffset: 2 * mesh * corners.length,
        componentType: UNSIGNED_SHORT,
        count: corners.length,
        type: 'SCALAR',
      },
    );
    const attributes = { POSITION: 3 * mesh, NORMAL: 3 * mesh + 1 };
    return { primitives: [{ attributes, indices: 3 * mesh + 2, material: Math.floor(random() * materialCount) }] };
  });
  const side = Math.ceil(Math.cbrt(partCount));
  const parts = Array.from({ length: partCount }, (_, part) => ({
    name: `Part ${part + 1}`,
    mesh: part % meshCount,
    translation: [part % side, Math.floor(part / side ** 2), Math.floor(part / side) % side],
  }));
  const groups = Array.from({ length: Math.ceil(partCount / PARTS_PER_GROUP) }, (_, group) => {
    const first = group * PARTS_PER_GROUP;
    const children = Array.from({ length: Math.min(PARTS_PER_GROUP, partCount - first) }, (__, i) => first + i);
    return { name: `Group ${group + 1}`, children };
  });
  const binary = new Blob([positions, normals, indices]);
  const json = {
    asset: { version: '2.0' },
    scenes: [{ nodes: groups.map((_, group) => partCount + group) }],
    nodes: [...parts, ...groups],
    meshes,
    accessors,
    materials: Array.from({ length: materialCount }, () => ({
      pbrMetallicRoughness: { baseColorFactor: [random(), random(), random(), 1], metallicFactor: 0 },
    })),
    bufferViews: [
      { buffer: 0, byteLength: positions.byteLength, byteStride: 12 },
      { buffer: 0, byteOffset: positions.byteLength, byteLength: normals.byteLength, byteStride: 12 },
      { buffer: 0, byteOffset: 2 * positions.byteLength, byteLength: indices.byteLength },
    ],
    buffers: [{ byteLength: binary.size }],
  };
  return glbOf(json, binary);
}
