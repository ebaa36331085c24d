import type { Vec3 } from '../maths/vec3.ts';

/** What a health report looks for. `docs/reference/health.md` defines each. */
export const FAULT_KINDS = [
  'holes',
  'nonManifoldEdges',
  'nonManifoldVertices',
  'flippedFaces',
  'intersectingFaces',
  'degenerateFaces',
  'thinFaces',
] as const;

export type FaultKind = (typeof FAULT_KINDS)[number];

export const FAULT_NAMES: Readonly<Record<FaultKind, string>> = {
  holes: 'Holes',
  nonManifoldEdges: 'Non-manifold edges',
  nonManifoldVertices: 'Non-manifold vertices',
  flippedFaces: 'Flipped faces',
  intersectingFaces: 'Intersecting faces',
  degenerateFaces: 'Degenerate faces',
  thinFaces: 'Faces on thin walls',
};

/** Where the faults of one kind lie, to be drawn over the mesh. */
export interface FaultMarks {
  /** Six numbers each. One whose ends are equal marks a point. */
  readonly segments: Float32Array<ArrayBuffer>;
  /** Nine numbers each. */
  readonly triangles: Float32Array<ArrayBuffer>;
}

/** In display space, for the viewport and its key. */
export const FAULT_COLORS: Readonly<Record<FaultKind, Vec3>> = {
  holes: [1, 0.23, 0.25],
  nonManifoldEdges: [0.95, 0.25, 0.9],
  nonManifoldVertices: [0.58, 0.38, 1],
  flippedFaces: [0.13, 0.5, 1],
  intersectingFaces: [1, 0.55, 0.05],
  degenerateFaces: [0.2, 0.8, 0.3],
  thinFaces: [0, 0.78, 0.78],
};
