import type { TriangleMesh } from '../meshes/mesh.ts';
import type { LOOK } from './appearance.ts';

/** A mesh with its triangles in their old order, cut along the seams of a square texture. */
export interface Atlas extends TriangleMesh {
  readonly normals: Float32Array<ArrayBuffer>;
  readonly uvs: Float32Array<ArrayBuffer>;
  /** In texels, and a multiple of 64. */
  readonly side: number;
  /** Of the surface. */
  readonly area: number;
}

/** An atlas has a map for each word of a look. Its normals are in glTF's tangent space. */
export type MapName = Exclude<keyof typeof LOOK, 'words'>;

/** The bits that are set in some of a map's pixels, and those that are clear in some. */
export interface SeenBits {
  readonly set: number;
  readonly clear: number;
}

export interface BakedMaps {
  readonly seen: Readonly<Record<MapName, SeenBits>>;
  /** RGBA bytes, by rows from the top. */
  readonly read: (name: MapName) => Promise<Uint8Array<ArrayBuffer>>;
}
