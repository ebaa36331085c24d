/** Turns a model into the one mesh that the simplifier takes, and the faces that it kept into a model again. */
import { weldCorners } from '../../formats/mesh/weld-corners.ts';
import { gather } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { mergeTriangles, reverseWinding } from '../../geometry/meshes/merge-triangles.ts';
import type { Primitive } from '../../geometry/meshes/mesh.ts';
import type { KeptFaces, Pieces } from '../../geometry/meshes/pieces.ts';
import { firstAtSamePosition } from '../../geometry/meshes/topology.ts';
import type { Model, Placement } from '../../geometry/models/model.ts';

export const MOTION_WIDTH = 6;

/** A primitive, with what an animated one needs besides. */
export interface MovingPrimitive extends Primitive {
  /** For each vertex, numbers that are alike where vertices move alike. */
  readonly motion?: Float32Array;
  /** For each vertex, its number in the file. */
  readonly origins?: Uint32Array;
}

interface Attribute {
  readonly width: number;
  /** What a change of 1 costs, beside a move by the size of the faces that it changes. */
  readonly weight: number;
  readonly of: (primitive: MovingPrimitive) => ArrayLike<number> | undefined;
}

/** A seam in the normals alone may go, or a faceted mesh could not change. Seams in the others are kept. */
const NORMALS: Attribute = { width: 3, weight: 0.05, of: ({ normals }) => normals };
const ATTRIBUTES: readonly Attribute[] = [
  { width: MOTION_WIDTH, weight: 1, of: ({ motion }) => motion },
  { width: 2, weight: 0.25, of: ({ uvs }) => uvs?.[0] },
  { width: 2, weight: 0.25, of: ({ uvs }) => uvs?.[1] },
  { width: 4, weight: 0.25 / 255, of: ({ colors }) => colors },
  NORMALS,
];

interface Piece {
  /** The largest of its primitive's, where its error shows most. */
  readonly placement: Placement;
  readonly scale: number;
  readonly copies: number;
}

/** One for each primitive of triangles that is placed. */
function piecesIn({ placements, primitives }: Model): Piece[] {
  const pieces = new Map<number, Piece>();
  for (const placement of placements.filter(({ primitive }) => primitives[primitive].kind === 'triangles')) {
    const scale = Math.max(...[0, 1, 2].map((axis) => vec3.length(mat4.column(placement.modelFromPrimitive, axis))));
    const known = pieces.get(placement.primitive);
    const largest = known && known.scale >= scale ? known : { placement, scale };
    pieces.set(placement.primitive, { ...largest, copies: (known?.copies ?? 0) + 1 });
  }
  return [...pieces.values()];
}

/** Whether it is one primitive of positions alone. `packPieces` then copies nothing, and takes no time. */
export function isBare(model: Model): boolean {
  const [{ placement }, ...others] = piecesIn(model);
  return others.length === 0 && !ATTRIBUTES.some(({ of }) => of(model.primitives[placement.primitive]));
}

function startsOf(primitives: readonly Primitive[]): number[] {
  const starts = [0];
  for (const { positions } of primitives) starts.push(starts.at(-1)! + positions.length / 3);
  return starts;
}

/** Several pieces are put where they stand in the model, so that they are kept from crossing one another. */
export function packPieces(model: Model): Pieces {
  const pieces = piecesIn(model);
  const primitives = pieces.map(({ placement }) => model.primitives[placement.primitive]);
  const isLone = pieces.length === 1;
  const placements = pieces.map(({ placement }) => placement);
  const { positions, indices } = isLone ? primitives[0] : mergeTriangles({ ...model, placements }).mesh;
  const starts = startsOf(primitives);

  const attributes = ATTRIBUTES.filter(({ of }) => primitives.some(of));
  const rowWidth = attributes.reduce((sum, { width }) => sum + width, 0);
  const rows = new Float32Array(rowWidth * starts.at(-1)!);
  primitives.forEach((primitive, piece) => {
    let first = rowWidth * starts[piece];
    for (const { width, weight, of } of attributes) {
      const values = of(primitive) ?? [];
      for (let from = 0, to = first; from < values.length; to += rowWidth)
        for (let i = 0; i < width; i++) rows[to + i] = weight * (values[from++] || 0);
      first += width;
    }
  });
  return {
    positions,
    indices,
    bounds: isLone ? primitives[0].bounds : bounds.ofPositions(positions),
    starts,
    copies: pieces.map(({ copies }) => copies),
    rows,
    rowWidth,
    seamWidth: rowWidth - (attributes.includes(NORMALS) ? NORMALS.width : 0),
  };
}

function withVertices(primitive: MovingPrimitive, oldFromNew: Uint32Array, indices: Uint32Array): MovingPrimitive {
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

/** The model with only the faces that were kept of its `packPieces`. A primitive that would have none stays whole. */
export function unpackPieces(model: Model, { indices, origins }: KeptFaces): Model {
  const placements = piecesIn(model).map(({ placement }) => placement);
  const starts = startsOf(placements.map(({ primitive }) => model.primitives[primitive]));
  const pieceOfVertex = new Uint32Array(origins.length);
  const keptStarts = [0];
  for (let piece = 0, vertex = 0; piece < placements.length; keptStarts[++piece] = vertex)
    while (vertex < origins.length && origins[vertex] < starts[piece + 1]) pieceOfVertex[vertex++] = piece;

  const filled = new Uint32Array(placements.length);
  for (let corner = 0; corner < indices.length; corner += 3) filled[pieceOfVertex[indices[corner]]] += 3;
  const own = Array.from(filled, (length) => new Uint32Array(length));
  filled.fill(0);
  for (let corner = 0; corner < indices.length; corner++) {
    const piece = pieceOfVertex[indices[corner]];
    own[piece][filled[piece]++] = indices[corner] - keptStarts[piece];
  }

  const primitives = [...model.primitives];
  placements.forEach(({ primitive, modelFromPrimitive }, piece) => {
    if (own[piece].length === 0) return;
    if (placements.length > 1 && mat4.determinant(modelFromPrimitive) < 0) reverseWinding(own[piece]);
    const oldFromNew = origins.subarray(keptStarts[piece], keptStarts[piece + 1]).map((old) => old - starts[piece]);
    primitives[primitive] = withVertices(primitives[primitive], oldFromNew, own[piece]);
  });
  return { ...model, primitives };
}

/** Joins the vertices that are merely stored twice. */
export function welded(primitive: MovingPrimitive): MovingPrimitive {
  const attributes = ATTRIBUTES.flatMap(({ width, of }) => (of(primitive) ? [{ width, values: of(primitive)! }] : []));
  const agree = (a: number, b: number): boolean =>
    attributes.every(({ width, values }) => {
      for (let i = 0; i < width; i++) if (values[width * a + i] !== values[width * b + i]) return false;
      return true;
    });
  const firsts = firstAtSamePosition(primitive.positions);
  const joined = weldCorners(firsts, agree, new Uint32Array(firsts.length));
  const indices = primitive.indices.map((vertex) => joined.vertexOfCorner[vertex]);
  return withVertices(primitive, joined.cornerOfVertex, indices);
}

export const placedTriangles = (model: Model): number =>
  piecesIn(model).reduce(
    (sum, each) => sum + (each.copies * model.primitives[each.placement.primitive].indices.length) / 3,
    0,
  );
