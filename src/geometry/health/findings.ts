import type { Bounds } from '../maths/bounds.ts';
import type { Vec3 } from '../maths/vec3.ts';
import type { TriangleMesh } from '../meshes/mesh.ts';

/** A model's bodies as one mesh. Each is checked by itself, so two may touch or overlap. */
export interface Bodies extends TriangleMesh {
  readonly bounds: Bounds;
  /** Where each body's vertices and faces start, and where the last one's end. */
  readonly vertexStarts: readonly number[];
  readonly faceStarts: readonly number[];
}

/**
 * What `shaders/health/topology.wesl` finds at a face. The first five are of its first corner, and are each followed by the
 * bits of the other two. An edge is flagged at one of the corners where it starts, and a vertex at one of its corners.
 */
export const FLAG = {
  /** The edge has one face. */
  open: 1,
  /** It has more than two. */
  crowded: 8,
  /** Leaving out collapsed faces, it has an odd number. */
  odd: 64,
  /** Leaving them out, it has one. */
  alone: 512,
  /** Fans of faces meet at the vertex that share no edge there, as at the waist of an hourglass. */
  pinched: 4096,
  /** One of the face's edges does not have just two faces. */
  endsPatch: 32768,
  /** Its patch is one-sided, and a neighbour is wound against it. */
  onSeam: 65536,
} as const;

/** What the searches of `shaders/health` are told of a face. */
export const KIND = { degenerate: 1, flipped: 2, cutUp: 4 } as const;

/** By face, with equal positions merged. A patch is a set of faces joined by edges that have just two. */
export interface FaceTopology {
  readonly flags: Uint32Array;
  /** Twice the first face of its patch, plus one if it is wound against that. */
  readonly patches: Uint32Array;
}

/** A piece of a face that is too large for one ray. */
export interface WallPiece {
  readonly face: number;
  readonly corners: readonly Vec3[];
  readonly area: number;
}

export interface ThinWalls {
  readonly pieces: readonly WallPiece[];
  /** For each face and then each piece, the thickness of its wall if that is thin, or else zero. */
  readonly depths: Float32Array;
  /** How many faces are thin, in whole or in part. */
  readonly faces: number;
  readonly area: number;
  readonly thinnest: number | undefined;
  /** The thin pieces of the faces, nine numbers each, up to `MAX_MARKS` of them. */
  readonly triangles: Float32Array<ArrayBuffer>;
}

/** The lists of faces, corners and vertices ascend. */
export interface Findings {
  readonly parts: number;
  readonly area: number;
  /** With the flipped faces put right. */
  readonly volume: number;
  /** The corners that have each flag. */
  readonly corners: Readonly<Record<'open' | 'crowded' | 'odd' | 'pinched', readonly number[]>>;
  /** For each odd corner, the edge's two vertices after merging, and 1 if it is alone. */
  readonly oddEdges: Uint32Array<ArrayBuffer>;
  readonly faces: Readonly<Record<'flipped' | 'intersecting' | 'degenerate', readonly number[]>>;
  /** The corners at which the edges around those faces start. */
  readonly outlines: Readonly<Record<'flipped' | 'intersecting', readonly number[]>>;
  readonly thin: ThinWalls;
}

/** Segments, and triangles, drawn for one kind of fault. The counts have no such limit. */
export const MAX_MARKS = 1_000_000;
