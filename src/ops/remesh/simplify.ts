import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { withoutUnusedVertices } from './clean.ts';
import { faultyVertices } from './faults.ts';

/** The most that one step takes away. Smaller steps leave fewer faults to mend. */
const STEP = 0.5;
const MAX_RETRIES = 12;
/** After this many steps that each took less than a hundredth of what was asked, the mesh is as simple as it gets. */
const MAX_STALLS = 3;

function withNeighbours(indices: Uint32Array, marks: Uint8Array): Uint8Array {
  const grown = marks.slice();
  for (let i = 0; i < indices.length; i += 3) {
    if (marks[indices[i]] | marks[indices[i + 1]] | marks[indices[i + 2]])
      grown[indices[i]] = grown[indices[i + 1]] = grown[indices[i + 2]] = 1;
  }
  return grown;
}

const countOf = ({ indices }: TriangleMesh): number => indices.length / 3;
const eulerCharacteristic = (mesh: TriangleMesh): number => mesh.positions.length / 3 - countOf(mesh) / 2;

/**
 * meshoptimizer may pinch a tunnel or flatten a small part; the step is then made again with that place locked. It may
 * also cut a ring clean through, which leaves no fault to find, and only a smaller step avoids that.
 */
function simplifyStep(mesh: TriangleMesh, triangles: number, keepTopology: boolean): TriangleMesh {
  const { positions, indices } = mesh;
  const locks = new Uint8Array(positions.length / 3);
  const none = new Float32Array();
  for (let retry = 0, target = triangles; retry < MAX_RETRIES; retry++) {
    const [result] = MeshoptSimplifier.simplifyWithAttributes(indices, positions, 3, none, 0, [], locks, 3 * target, 1);
    const faulty = faultyVertices(result, locks.length);
    if (result.length > 0 && faulty.length === 0) {
      const simpler = withoutUnusedVertices({ positions, indices: result as Uint32Array<ArrayBuffer> });
      if (!keepTopology || eulerCharacteristic(simpler) === eulerCharacteristic(mesh)) return simpler;
    }
    let marks: Uint8Array = new Uint8Array(locks.length);
    for (const vertex of faulty) marks[vertex] = 1;
    for (let ring = 0; ring <= retry / 4; ring++) marks = withNeighbours(indices, marks);
    for (let vertex = 0; vertex < locks.length; vertex++) locks[vertex] |= marks[vertex];
    // Each lock pushes collapses to new places, so asking for less is what makes the retries end.
    if (faulty.length === 0 || retry >= 2) target += Math.floor((countOf(mesh) - target) / 3);
  }
  return mesh;
}

/**
 * At most `faces` triangles if that can be had while the mesh stays closed and manifold, and otherwise the fewest found.
 * Handles and small parts are given up only when nothing else is left to take.
 */
export async function simplifySolid(
  solid: TriangleMesh,
  faces: number,
  onProgress?: (fraction: number) => void,
): Promise<TriangleMesh> {
  await MeshoptSimplifier.ready;
  let mesh = solid;
  for (const keepTopology of [true, false]) {
    for (let stalls = 0; countOf(mesh) > faces && stalls < MAX_STALLS;) {
      const before = countOf(mesh);
      // After a stall, a different target makes meshoptimizer choose differently.
      const target = Math.max(faces - 2 * stalls, Math.floor(before * STEP ** (1 / (1 + stalls))), 4);
      mesh = simplifyStep(mesh, target, keepTopology);
      if (before - countOf(mesh) <= (before - target) / 100) stalls++;
      onProgress?.((countOf(solid) - countOf(mesh)) / (countOf(solid) - faces));
    }
  }
  return mesh;
}
