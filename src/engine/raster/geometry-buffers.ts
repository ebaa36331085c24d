import type { Bounds } from '../../geometry/bounds.ts';
import type { Primitive } from '../../geometry/mesh.ts';
import type { BufferHandle } from '../gpu/handle.ts';

/** A primitive's shape on the GPU, uploaded once for the rasteriser and the BVH. Both buffers can be bound as storage. */
export interface GeometryBuffers {
  readonly kind: Primitive['kind'];
  /** Three tightly packed floats per vertex. */
  readonly positions: BufferHandle;
  /** u32s, as in `Primitive`. */
  readonly indices: BufferHandle;
  readonly vertexCount: number;
  /** Triangles, segments or points. */
  readonly elementCount: number;
  readonly bounds: Bounds;
}
