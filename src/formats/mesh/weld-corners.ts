/** Past this many variants of one vertex the search gives up and adds another, which keeps the time linear. */
const LONGEST_SEARCH = 16;

/**
 * OBJ and PLY give normals, texture coordinates or colours per corner, and GPUs want them per vertex. This makes one
 * vertex of the corners that share a position and are `alike`. `newest` is scratch: a zero per position, left as zeros.
 */
export function weldCorners(
  positionOfCorner: Uint32Array,
  alike: (a: number, b: number) => boolean,
  newest: Uint32Array,
): { vertexOfCorner: Uint32Array; cornerOfVertex: Uint32Array } {
  const vertexOfCorner = new Uint32Array(positionOfCorner.length);
  const cornerOfVertex = new Uint32Array(positionOfCorner.length);
  // The vertices at one position form a chain from `newest` through `older`; links count from 1, and 0 ends it.
  const older = new Uint32Array(positionOfCorner.length);
  let count = 0;
  for (let corner = 0; corner < positionOfCorner.length; corner++) {
    const position = positionOfCorner[corner];
    let link = newest[position];
    for (let tries = 1; link > 0 && !alike(corner, cornerOfVertex[link - 1]); tries++) {
      link = tries < LONGEST_SEARCH ? older[link - 1] : 0;
    }
    if (link === 0) {
      cornerOfVertex[count] = corner;
      older[count] = newest[position];
      link = newest[position] = ++count;
    }
    vertexOfCorner[corner] = link - 1;
  }
  for (let vertex = 0; vertex < count; vertex++) newest[positionOfCorner[cornerOfVertex[vertex]]] = 0;
  return { vertexOfCorner, cornerOfVertex: cornerOfVertex.subarray(0, count) };
}
