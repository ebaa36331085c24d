import * as vec3 from '../../geometry/maths/vec3.ts';
import { faceOf, type Edges } from './edges.ts';
import { isCollapsed } from './faces.ts';
import { castRay, type Surface } from './rays.ts';

/** A closed patch. A patch is a set of faces joined by edges that have just two. */
interface Shell {
  readonly faces: Uint32Array;
  /** With the faces wound as most of the area is. */
  readonly volume: number;
}

/** Along no axis or diagonal, so that it passes through no edge of a regular model. */
const PROBE = vec3.normalize([0.5377, 0.7193, 0.4398]);
const PROBES_PER_PATCH = 8;
const NONE = -1;

/**
 * 1 for each face that is wound the wrong way. An open patch goes by most of its area. A closed one must face outwards,
 * unless it lies within a solid, where facing inwards makes it a cavity.
 */
export function findFlipped(surface: Surface, edges: Edges): Uint8Array {
  const { indices } = surface.mesh;
  const twins = twinsOf(indices, edges);
  const flipped = new Uint8Array(indices.length / 3);
  const shells = growPatches(surface, twins, flipped);

  // From the outside in, so that whatever encloses a patch has been put right before it.
  shells.sort((a, b) => Math.abs(b.volume) - Math.abs(a.volume));
  const settled = new Uint8Array(flipped.length);
  for (const { faces, volume } of shells) {
    const insideOut = volume < 0 && !isEnclosed(surface, faces, settled, flipped);
    for (const face of faces) {
      settled[face] = 1;
      if (insideOut) flipped[face] ^= 1;
    }
  }

  // A one-sided surface cannot be wound alike throughout, so the seam that is left is marked.
  const seam: number[] = [];
  twins.forEach((twin, corner) => {
    if (twin > corner && (flipped[faceOf(corner)] !== flipped[faceOf(twin)]) !== (indices[corner] === indices[twin]))
      seam.push(faceOf(corner));
  });
  for (const face of seam) flipped[face] = 1;
  return flipped;
}

/** For each use of an edge, the other, if there is just one. */
function twinsOf(indices: Uint32Array, { count, uses, starts }: Edges): Int32Array {
  const twins = new Int32Array(indices.length).fill(NONE);
  for (let edge = 0; edge < count; edge++) {
    let [first, second, found] = [NONE, NONE, 0];
    for (let i = starts[edge]; i < starts[edge + 1]; i++) {
      if (isCollapsed(indices, faceOf(uses[i]))) continue;
      second = first;
      first = uses[i];
      found++;
    }
    if (found !== 2) continue;
    twins[first] = second;
    twins[second] = first;
  }
  return twins;
}

/** Marks, in each patch, the faces that are wound against most of its area. Returns the closed patches. */
function growPatches({ mesh, areas, normals }: Surface, twins: Int32Array, flipped: Uint8Array): Shell[] {
  const { positions, indices } = mesh;
  const seen = new Uint8Array(flipped.length);
  const queue = new Uint32Array(flipped.length);
  const shells: Shell[] = [];
  for (let [seed, head, tail] = [0, 0, 0]; seed < flipped.length; seed++) {
    if (seen[seed] || isCollapsed(indices, seed)) continue;
    const [first, apex] = [head, 3 * indices[3 * seed]];
    let [closed, agreement, volume] = [true, 0, 0];
    seen[(queue[tail++] = seed)] = 1;
    for (; head < tail; head++) {
      const face = queue[head];
      const signedArea = flipped[face] ? -areas[face] : areas[face];
      agreement += signedArea;
      for (let i = 0; i < 3; i++) {
        const corner = 3 * face + i;
        volume += (signedArea * normals[corner] * (positions[3 * indices[3 * face] + i] - positions[apex + i])) / 3;
        const twin = twins[corner];
        if (twin === NONE) closed = false;
        if (twin === NONE || seen[faceOf(twin)]) continue;
        // Neighbours that are wound alike run along their edge from opposite ends.
        flipped[faceOf(twin)] = flipped[face] ^ Number(indices[corner] === indices[twin]);
        seen[(queue[tail++] = faceOf(twin))] = 1;
      }
    }
    if (agreement < 0) for (let i = first; i < tail; i++) flipped[queue[i]] ^= 1;
    // Two faces back to back are closed, but have no inside.
    if (closed && tail - first > 2)
      shells.push({ faces: queue.subarray(first, tail), volume: agreement < 0 ? -volume : volume });
  }
  return shells;
}

/** Whether rays from all over a patch leave the settled ones more often than they enter them. */
function isEnclosed(surface: Surface, faces: Uint32Array, settled: Uint8Array, flipped: Uint8Array): boolean {
  const { mesh, normals } = surface;
  for (let i = 0; i < faces.length; i += Math.ceil(faces.length / PROBES_PER_PATCH)) {
    let winding = 0;
    castRay(surface, vec3.at(mesh.positions, mesh.indices[3 * faces[i]]), PROBE, [0, Infinity], (face) => {
      if (settled[face]) winding += Math.sign(vec3.dot(vec3.at(normals, face), PROBE)) * (flipped[face] ? -1 : 1);
    });
    if (winding <= 0) return false;
  }
  return true;
}
