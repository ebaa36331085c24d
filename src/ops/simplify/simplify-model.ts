/** Simplifies any mesh, with its look. `ops/remesh/simplify.ts` does it for a bare solid, which must stay one. */
import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { weldCorners } from '../../formats/mesh/weld-corners.ts';
import { gather } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Primitive } from '../../geometry/meshes/mesh.ts';
import { framingBounds, type Model } from '../../geometry/models/model.ts';
import { firstAtSamePosition } from '../../geometry/meshes/topology.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';

/** meshoptimizer's mark for a vertex whose seam must be kept. */
const PROTECT = 2;
/** What a change of 1 in each costs, beside a move by the part's size. */
const WEIGHTS = { normal: 0.05, uv: 0.25, colorByte: 0.25 / 255, motion: 1 };
/** The errors allowed in turn, as shares of the model's size, so that the parts that lose least go first. */
const ERRORS = Array.from({ length: 13 }, (_, round) => 1e-4 * 2.5 ** round);

export const MOTION_WIDTH = 6;

/** A primitive, with what an animated one needs besides. */
export interface Part extends Primitive {
  /** For each vertex, numbers that are alike where vertices move alike. */
  readonly motion?: Float32Array;
  /** For each vertex, its number in the file. */
  readonly origins?: Uint32Array;
}

interface Attribute {
  readonly values: ArrayLike<number>;
  readonly width: number;
  readonly weight: number;
}

function attributesOf({ normals, uvs = [], colors, motion }: Part): Attribute[] {
  return [
    ...(motion ? [{ values: motion, width: MOTION_WIDTH, weight: WEIGHTS.motion }] : []),
    ...uvs.map((values) => ({ values, width: 2, weight: WEIGHTS.uv })),
    ...(colors ? [{ values: colors, width: 4, weight: WEIGHTS.colorByte }] : []),
    ...(normals ? [{ values: normals, width: 3, weight: WEIGHTS.normal }] : []),
  ];
}

function agree(attributes: readonly Attribute[], a: number, b: number): boolean {
  for (const { values, width } of attributes) {
    for (let i = 0; i < width; i++) if (values[width * a + i] !== values[width * b + i]) return false;
  }
  return true;
}

function withVertices(primitive: Part, oldFromNew: Uint32Array, indices: Uint32Array): Part {
  const { positions, normals, uvs, colors, motion, origins } = primitive;
  return {
    ...primitive,
    indices: indices as Uint32Array<ArrayBuffer>,
    positions: gather(positions, 3, oldFromNew),
    normals: normals && gather(normals, 3, oldFromNew),
    uvs: uvs?.map((set) => gather(set, 2, oldFromNew)),
    colors: colors && gather(colors, 4, oldFromNew),
    motion: motion && gather(motion, MOTION_WIDTH, oldFromNew),
    origins: origins && gather(origins, 1, oldFromNew),
  };
}

/** A vertex that is merely stored twice, as in every STL, would count as a seam. */
function welded(primitive: Primitive): Primitive {
  const [firsts, attributes] = [firstAtSamePosition(primitive.positions), attributesOf(primitive)];
  const joined = weldCorners(firsts, (a, b) => agree(attributes, a, b), new Uint32Array(firsts.length));
  const indices = primitive.indices.map((vertex) => joined.vertexOfCorner[vertex]);
  return withVertices(primitive, joined.cornerOfVertex, indices);
}

/** Seams in the texture and the colours are kept. One in the normals alone may go, or a faceted mesh could not change. */
function seamsOf(primitive: Primitive): Uint8Array {
  const firsts = firstAtSamePosition(primitive.positions);
  const attributes = attributesOf({ ...primitive, normals: undefined });
  const marks = new Uint8Array(firsts.length);
  firsts.forEach((first, vertex) => {
    if (!agree(attributes, first, vertex)) marks[first] = PROTECT;
  });
  return marks.map((_, vertex) => marks[firsts[vertex]]);
}

/** Stops at the count or at the error, whichever comes first. Vertices are chosen, never moved. */
function simplified(primitive: Primitive, triangles: number, error: number): Primitive {
  const attributes = attributesOf(primitive);
  const weights = attributes.flatMap(({ width, weight }) => Array<number>(width).fill(weight));
  const rows = new Float32Array((weights.length * primitive.positions.length) / 3);
  for (let vertex = 0, at = 0; at < rows.length; vertex++) {
    for (const { values, width } of attributes)
      for (let i = 0; i < width; i++) rows[at++] = values[width * vertex + i] || 0;
  }
  const [indices] = MeshoptSimplifier.simplifyWithAttributes(
    primitive.indices,
    primitive.positions,
    3,
    rows,
    weights.length,
    weights,
    seamsOf(primitive),
    3 * triangles,
    error,
    ['LockBorder', 'ErrorAbsolute', 'Permissive'],
  );
  if (indices.length === 0 || indices.length === primitive.indices.length) return primitive;
  const [newFromOld, count] = MeshoptSimplifier.compactMesh(indices);
  const oldFromNew = new Uint32Array(count);
  newFromOld.forEach((vertex, old) => {
    if (vertex < count) oldFromNew[vertex] = old;
  });
  return withVertices(primitive, oldFromNew, indices);
}

/**
 * At most `faces` triangles as placed, or else the fewest that its borders and seams allow. Each part has one material
 * and keeps its border, so no crack opens between materials.
 */
export async function simplifyModel(
  model: Model,
  faces: number,
  onProgress?: (share: number) => void,
): Promise<{ model: Model; triangles: number }> {
  await MeshoptSimplifier.ready;
  const primitives = [...model.primitives];
  const placed = model.placements.filter(({ primitive }) => primitives[primitive].kind === 'triangles');
  const scales = new Map<number, number>();
  for (const { primitive, modelFromPrimitive } of placed) {
    const lengths = [0, 1, 2].map((axis) => vec3.length(mat4.column(modelFromPrimitive, axis)));
    scales.set(primitive, Math.max(scales.get(primitive) ?? Number.MIN_VALUE, ...lengths));
  }
  for (const index of scales.keys()) primitives[index] = welded(primitives[index]);

  const count = (): number => placed.reduce((sum, { primitive }) => sum + primitives[primitive].indices.length / 3, 0);
  const [size, start] = [bounds.longestSide(framingBounds(model)), count()];
  // A lone part needs no weighing against others, and is simplified best in one go.
  for (const error of scales.size > 1 ? ERRORS : ERRORS.slice(-2)) {
    const share = faces / count();
    if (share >= 1) break;
    for (const [index, scale] of scales) {
      const triangles = Math.max(2, Math.floor((share * primitives[index].indices.length) / 3));
      if (3 * triangles < primitives[index].indices.length)
        primitives[index] = simplified(primitives[index], triangles, (error * size) / scale);
    }
    onProgress?.((start - count()) / (start - faces));
  }
  return { model: { ...model, primitives }, triangles: count() };
}
