import { gather } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import type { Primitive } from '../../geometry/meshes/mesh.ts';

const POSITION_BYTES = 12;

/** The primitive in pieces, none of whose arrays is larger than `maxBytes`. Elements keep their order. */
export function* splitPrimitive(primitive: Primitive, maxBytes: number): Generator<Primitive> {
  const { kind, positions, indices } = primitive;
  const maxVertices = Math.floor(maxBytes / POSITION_BYTES);
  if (Math.max(positions.byteLength, indices.byteLength) <= maxBytes) yield primitive;
  else if (kind === 'points') yield* splitPoints(primitive, maxVertices);
  else yield* splitIndexed(primitive, maxVertices, Math.floor(maxBytes / 4));
}

/** Picks a piece's vertices from an array with `width` numbers for each. */
type VertexPicker = <Values extends Float32Array<ArrayBuffer> | Uint8Array<ArrayBuffer>>(
  values: Values,
  width: number,
) => Values;

function piece(whole: Primitive, indices: Uint32Array<ArrayBuffer>, pick: VertexPicker): Primitive {
  const positions = pick(whole.positions, 3);
  return {
    ...whole,
    positions,
    indices,
    normals: whole.normals && pick(whole.normals, 3),
    uvs: whole.uvs?.map((set) => pick(set, 2)),
    colors: whole.colors && pick(whole.colors, 4),
    radii: whole.radii && pick(whole.radii, 1),
    intensities: whole.intensities && pick(whole.intensities, 1),
    classes: whole.classes && pick(whole.classes, 1),
    strands: whole.strands && pick(whole.strands, 8),
    bounds: bounds.ofPositions(positions),
  };
}

function* splitPoints(whole: Primitive, maxVertices: number): Generator<Primitive> {
  for (let first = 0; 3 * first < whole.positions.length; first += maxVertices) {
    const end = first + maxVertices;
    yield piece(whole, whole.indices, (values, width) => values.subarray(first * width, end * width) as typeof values);
  }
}

function* splitIndexed(whole: Primitive, maxVertices: number, maxIndices: number): Generator<Primitive> {
  const corners = whole.kind === 'lines' ? 2 : 3;
  const pieceFromWhole = new Int32Array(whole.positions.length / 3).fill(-1);
  const wholeFromPiece = new Uint32Array(Math.min(maxVertices, pieceFromWhole.length));
  for (let first = 0; first < whole.indices.length;) {
    const indices = new Uint32Array(Math.min(maxIndices - (maxIndices % corners), whole.indices.length - first));
    let [indexCount, vertexCount] = [0, 0];
    while (indexCount < indices.length && vertexCount + corners <= maxVertices) {
      for (let corner = 0; corner < corners; corner++) {
        const vertex = whole.indices[first + indexCount];
        if (pieceFromWhole[vertex] < 0) {
          wholeFromPiece[vertexCount] = vertex;
          pieceFromWhole[vertex] = vertexCount++;
        }
        indices[indexCount++] = pieceFromWhole[vertex];
      }
    }
    const vertices = wholeFromPiece.subarray(0, vertexCount);
    yield piece(whole, indices.subarray(0, indexCount), (values, width) => gather(values, width, vertices));
    for (const vertex of vertices) pieceFromWhole[vertex] = -1;
    first += indexCount;
  }
}
