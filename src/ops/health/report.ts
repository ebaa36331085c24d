import type { Bodies, Findings } from '../../geometry/health/findings.ts';
import type { FaultKind } from '../../geometry/meshes/faults.ts';

/** A count for each kind of fault, after merging equal positions. Lengths are in the mesh's units. */
export interface HealthReport extends Readonly<Record<FaultKind, number>> {
  /** `broken`: it bounds no solid. `flawed`: it does, but has degenerate faces, intersections or thin walls. */
  readonly verdict: 'sound' | 'flawed' | 'broken';
  readonly triangles: number;
  readonly parts: number;
  readonly area: number;
  /** With the flipped faces put right. Absent if there are open or non-manifold edges. */
  readonly volume: number | undefined;
  readonly boundaryEdges: number;
  /** Walls below this thickness counted as thin. */
  readonly thickness: number;
  readonly thinArea: number;
  /** The thickness of the thinnest wall, if any is thin. */
  readonly thinnestWall: number | undefined;
}

export const VERDICT_NAMES: Readonly<Record<HealthReport['verdict'], string>> = {
  sound: 'A sound solid',
  flawed: 'A solid, with flaws',
  broken: 'Not a solid',
};

/** Whether all the faces of some body are among these, which ascend. */
function coverABody(faces: readonly number[], { faceStarts }: Bodies): boolean {
  for (let body = 0, at = 0; body + 1 < faceStarts.length; body++) {
    const first = at;
    while (faces[at] < faceStarts[body + 1]) at++;
    if (at > first && at - first === faceStarts[body + 1] - faceStarts[body]) return true;
  }
  return false;
}

/** `holes` comes from `countHoles`. */
export function reportOf(bodies: Bodies, findings: Findings, holes: number, thickness: number): HealthReport {
  const { parts, area, volume, corners, faces, thin } = findings;
  const breaks = {
    holes,
    nonManifoldEdges: corners.crowded.length,
    nonManifoldVertices: corners.pinched.length,
    flippedFaces: faces.flipped.length,
  };
  const flaws = {
    intersectingFaces: faces.intersecting.length,
    degenerateFaces: faces.degenerate.length,
    thinFaces: thin.faces,
  };
  const broken = Object.values(breaks).some(Boolean) || coverABody(faces.degenerate, bodies);
  return {
    verdict: broken ? 'broken' : Object.values(flaws).some(Boolean) ? 'flawed' : 'sound',
    triangles: bodies.indices.length / 3,
    parts,
    area,
    volume: corners.open.length + corners.crowded.length === 0 ? volume : undefined,
    boundaryEdges: corners.open.length,
    ...breaks,
    ...flaws,
    thickness,
    thinArea: thin.area,
    thinnestWall: thin.thinnest,
  };
}
