import { MAX_MARKS, type Findings } from '../../geometry/health/findings.ts';
import type { FaultKind, FaultMarks } from '../../geometry/meshes/faults.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { nextCorner } from '../../geometry/meshes/topology.ts';
import { inSpans } from '../../geometry/work/in-spans.ts';

const NOTHING = new Float32Array();

/** Up to this many pieces may well be smaller than a pixel each, and still be too few to see together. */
const FEW_PIECES = 200;

/** Fills loose triangles, and puts a dot on each if they are few. */
function markPieces(triangles: Float32Array<ArrayBuffer>): FaultMarks {
  const pieces = triangles.length / 9;
  const segments = new Float32Array(pieces <= FEW_PIECES ? 6 * pieces : 0).map((_, i) => {
    const at = 9 * Math.floor(i / 6) + (i % 3);
    return (triangles[at] + triangles[at + 3] + triangles[at + 6]) / 3;
  });
  return { segments, triangles };
}

/** Faces are filled and their regions outlined, which keeps one that is smaller than a pixel in view. */
export async function marksOf(
  { positions, indices }: TriangleMesh,
  { corners, faces, outlines, thin }: Findings,
  signal?: AbortSignal,
): Promise<Record<FaultKind, FaultMarks>> {
  /** The positions of `perMark` corners for each of `count` marks. */
  const gather = async (
    count: number,
    perMark: number,
    cornerOf: (mark: number, i: number) => number,
  ): Promise<Float32Array<ArrayBuffer>> => {
    const gathered = new Float32Array(3 * perMark * Math.min(count, MAX_MARKS));
    await inSpans(gathered.length / 3, signal, (first, end) => {
      for (let slot = first; slot < end; slot++) {
        const vertex = indices[cornerOf(Math.floor(slot / perMark), slot % perMark)];
        for (let axis = 0; axis < 3; axis++) gathered[3 * slot + axis] = positions[3 * vertex + axis];
      }
    });
    return gathered;
  };
  const edges = async (count: number, startOf: (edge: number) => number): Promise<FaultMarks> => ({
    segments: await gather(count, 2, (edge, end) => (end ? nextCorner(startOf(edge)) : startOf(edge))),
    triangles: NOTHING,
  });
  const edgesAt = (starts: readonly number[]): Promise<FaultMarks> => edges(starts.length, (edge) => starts[edge]);
  const regions = async (kind: keyof Findings['outlines']): Promise<FaultMarks> => ({
    ...(await edgesAt(outlines[kind])),
    triangles: await gather(faces[kind].length, 3, (mark, i) => 3 * faces[kind][mark] + i),
  });
  const { pinched } = corners;
  const { degenerate } = faces;
  return {
    holes: await edgesAt(corners.open),
    nonManifoldEdges: await edgesAt(corners.crowded),
    nonManifoldVertices: { segments: await gather(pinched.length, 2, (mark) => pinched[mark]), triangles: NOTHING },
    flippedFaces: await regions('flipped'),
    intersectingFaces: await regions('intersecting'),
    degenerateFaces: await edges(3 * degenerate.length, (edge) => 3 * degenerate[Math.floor(edge / 3)] + (edge % 3)),
    thinFaces: markPieces(thin.triangles),
  };
}
