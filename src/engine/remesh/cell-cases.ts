/**
 * The sheets of surface in a cell, for each pattern of inside corners. On a face, the surface is a segment between two
 * crossing edges; the segments join into loops, and each loop is a sheet. Where a face's corners alternate, its two
 * inside corners are joined, so that a wall one corner thick has no pinholes.
 *
 * Corners are numbered x + 2 y + 4 z, faces 2 axis + side, and edges as in `shaders/remesh/cell.wesl`.
 */

const NO_FACE = 7;

function edgeBetween(first: number, second: number): number {
  const axis = Math.log2(first ^ second);
  return 4 * axis + ((first >> ((axis + 1) % 3)) & 1) + 2 * ((first >> ((axis + 2) % 3)) & 1);
}

/** The pairs of edges that the surface joins on a face. */
function segmentsOn(face: number, signs: number, joinInside: boolean): number[][] {
  const axis = face >> 1;
  const [u, v] = [1 << ((axis + 1) % 3), 1 << ((axis + 2) % 3)];
  const corners = [0, u, u | v, v].map((corner) => corner | ((face & 1) << axis));
  const inside = corners.map((corner) => ((signs >> corner) & 1) === 1);
  const edges = corners.flatMap((corner, i) =>
    inside[i] === inside[(i + 1) % 4] ? [] : [edgeBetween(corner, corners[(i + 1) % 4])],
  );
  if (edges.length < 4) return edges.length ? [edges] : [];
  // Edges 0 and 1 meet at corner 1, so a segment between them cuts that corner off.
  if (inside[1] === joinInside) edges.push(edges.shift()!);
  return [edges.slice(0, 2), edges.slice(2)];
}

/** Two bits per edge for its sheet, three for the number of sheets, then the face that one sheet crosses twice. */
function describeCase(signs: number, flippedFace: number): number {
  const faces = [0, 1, 2, 3, 4, 5].map((face) => segmentsOn(face, signs, face !== flippedFace));
  let loops: number[][] = [];
  for (const segment of faces.flat()) {
    const touched = loops.filter((loop) => segment.some((edge) => loop.includes(edge)));
    loops = [...loops.filter((loop) => !touched.includes(loop)), [...segment, ...touched.flat()]];
  }
  const sheetOf = (edge: number): number => loops.findIndex((loop) => loop.includes(edge));
  const doubled = faces.findIndex(([first, second]) => second && sheetOf(first[0]) === sheetOf(second[0]));
  let word = (loops.length << 24) | ((doubled < 0 ? NO_FACE : doubled) << 27);
  for (let edge = 0; edge < 12; edge++) word |= Math.max(0, sheetOf(edge)) << (2 * edge);
  return word;
}

let table: Uint32Array<ArrayBuffer> | undefined;

/** The 256 cases, and then the same with the outside corners joined on the face that a sheet crossed twice. */
export function cellCases(): Uint32Array<ArrayBuffer> {
  if (table) return table;
  const plain = Array.from({ length: 256 }, (_, signs) => describeCase(signs, NO_FACE));
  return (table = Uint32Array.from([...plain, ...plain.map((word, signs) => describeCase(signs, word >>> 27))]));
}
