import type { Bounds } from '../../geometry/maths/bounds.ts';
import type { Primitive } from '../../geometry/meshes/mesh.ts';
import type { BufferHandle } from '../gpu/handle.ts';

/** A primitive's shape on the GPU, uploaded once for the rasteriser and the BVH. Each buffer can be bound as storage. */
export interface GeometryBuffers {
  readonly kind: Primitive['kind'];
  /** Three tightly packed floats per vertex. */
  readonly positions: BufferHandle;
  /** u32s, as in `Primitive`. */
  readonly indices: BufferHandle;
  /** Of the buffers, which other shapes may share. */
  readonly vertexCount: number;
  /** How many elements of those other shapes come before its own in `indices`. By default 0. */
  readonly firstElement?: number;
  /** Triangles, segments or points. */
  readonly elementCount: number;
  /** With the radii, and around all the steps. */
  readonly bounds: Bounds;
  /** A float per vertex: segments are then round cones, and points spheres. */
  readonly radii?: BufferHandle;
  /** Laid out as `positions`. */
  readonly normals?: BufferHandle;
  /** Four bytes per vertex, as in `Primitive`. */
  readonly colors?: BufferHandle;
  /** Up to two sets of two floats per vertex. */
  readonly uvs?: readonly BufferHandle[];
  /** Of deformed geometry. It rises whenever `positions`, `normals` and `bounds` take another pose. */
  readonly revision?: number;
  /** Of geometry that deforms while a shutter is open: `positions` and `normals` hold this many poses, evenly timed. */
  readonly steps?: number;
}
