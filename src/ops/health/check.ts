import type { FaultKind, FaultMarks } from '../../geometry/meshes/faults.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { firstAtSamePosition } from '../../geometry/meshes/topology.ts';
import { describeMesh } from '../info.ts';
import { findRims } from '../remesh/rims.ts';
import { TriangleTree } from '../remesh/triangle-tree.ts';
import { Edges, faceOf } from './edges.ts';
import { isCollapsed, measureFaces } from './faces.ts';
import { findIntersecting } from './intersections.ts';
import { markEdges, markFaces, markPieces, markVertices } from './marks.ts';
import { findFlipped } from './orientation.ts';
import { findPinches } from './pinches.ts';
import type { Surface } from './rays.ts';
import { findThinWalls } from './thin-walls.ts';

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
  /** The least that a wall had to have. */
  readonly thickness: number;
  readonly thinArea: number;
  /** Of the thin walls, if there are any. */
  readonly thinnestWall: number | undefined;
}

export interface HealthTask {
  readonly mesh: TriangleMesh;
  readonly thickness: number;
  /** If the mesh is one of several bodies: the area of them all, which sets how closely walls are examined. */
  readonly wholeArea?: number;
}

export interface HealthOutcome {
  readonly report: HealthReport;
  readonly marks: Readonly<Record<FaultKind, FaultMarks>>;
}

export function surfaceOf({ positions, indices }: TriangleMesh): Surface {
  const firsts = firstAtSamePosition(positions);
  const mesh = { positions, indices: indices.map((vertex) => firsts[vertex]) };
  return { mesh, tree: new TriangleTree(mesh), ...measureFaces(mesh) };
}

const countOf = (flags: Uint8Array): number => flags.reduce((sum, flag) => sum + flag, 0);

function countHoles({ positions, indices }: TriangleMesh): number {
  const proper = indices.filter((_, corner) => !isCollapsed(indices, faceOf(corner)));
  return findRims({ positions, indices: proper }).filter(({ openEdges }) => openEdges.length > 0).length;
}

function volumeOf({ mesh: { positions, indices }, normals, areas }: Surface, flipped: Uint8Array): number {
  let volume = 0;
  for (let i = 0; i < indices.length; i++) {
    const face = faceOf(i);
    volume += (flipped[face] ? -1 : 1) * areas[face] * normals[i] * positions[3 * indices[3 * face] + (i % 3)];
  }
  return volume / 3;
}

export function checkHealth(
  { mesh: given, thickness, wholeArea }: HealthTask,
  onProgress: (share: number) => void = () => undefined,
): HealthOutcome {
  const { components: parts, area, watertight } = describeMesh(given).mesh;
  const surface = surfaceOf(given);
  const { mesh } = surface;
  const vertexCount = mesh.positions.length / 3;
  onProgress(0.15);

  const edges = new Edges(mesh.indices, vertexCount);
  const open = edges.where((edge) => edges.useCount(edge) === 1);
  const crowded = edges.where((edge) => edges.useCount(edge) > 2);
  const pinches = findPinches(mesh.indices, vertexCount, edges);
  const flipped = findFlipped(surface, edges);
  const degenerate: number[] = [];
  surface.areas.forEach((each, face) => each === 0 && degenerate.push(3 * face, 3 * face + 1, 3 * face + 2));
  const intersecting = findIntersecting(surface, (share) => onProgress(0.3 + 0.4 * share));
  const thin = findThinWalls(surface, flipped, thickness, wholeArea ?? area, (share) => onProgress(0.7 + 0.25 * share));

  const breaks = {
    holes: open.length > 0 ? countHoles(mesh) : 0,
    nonManifoldEdges: crowded.length,
    nonManifoldVertices: pinches.length,
    flippedFaces: countOf(flipped),
  };
  const flaws = {
    intersectingFaces: countOf(intersecting),
    degenerateFaces: degenerate.length / 3,
    thinFaces: thin.faces,
  };
  const broken = Object.values(breaks).some(Boolean) || flaws.degenerateFaces === flipped.length;
  return {
    report: {
      verdict: broken ? 'broken' : Object.values(flaws).some(Boolean) ? 'flawed' : 'sound',
      triangles: flipped.length,
      parts,
      area,
      volume: watertight ? volumeOf(surface, flipped) : undefined,
      boundaryEdges: open.length,
      ...breaks,
      ...flaws,
      thickness,
      thinArea: thin.area,
      thinnestWall: thin.thinnest,
    },
    marks: {
      holes: markEdges(mesh, open),
      nonManifoldEdges: markEdges(mesh, crowded),
      nonManifoldVertices: markVertices(mesh, pinches),
      flippedFaces: markFaces(mesh, edges, flipped),
      intersectingFaces: markFaces(mesh, edges, intersecting),
      degenerateFaces: markEdges(mesh, degenerate),
      thinFaces: markPieces(thin.triangles),
    },
  };
}
