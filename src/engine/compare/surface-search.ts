import * as bounds from '../../geometry/maths/bounds.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { IDENTITY } from '../../geometry/maths/mat4.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { SceneBvh } from '../bvh/scene-bvh.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { Kernel } from '../gpu/kernels.ts';
import { PacedUploads } from '../gpu/paced-uploads.ts';

/** Triangles, or points if there are no indices, with a BVH of their own for the kernels of `shaders/compare`. */
export class SurfaceSearch {
  readonly bindings: Bindings;
  readonly compile: (shader: string, entry: string, conditions?: Record<string, boolean>) => Promise<Kernel>;
  readonly #handles: HandleGroup;

  private constructor(gpu: Gpu, bvh: SceneBvh, buffers: Bindings, handles: HandleGroup) {
    const { bindings, origin, constants, conditions } = bvh.view()!;
    this.bindings = { ...bindings, ...buffers, surfaceInScene: [...vec3.scale(origin, -1), 0] };
    this.compile = (shader, entry, more) =>
      gpu.kernels.compute({ name: `compare/${shader}`, entry, constants, conditions: { ...conditions, ...more } });
    this.#handles = handles;
  }

  static async build(gpu: Gpu, surface: TriangleMesh): Promise<SurfaceSearch> {
    const handles = new HandleGroup();
    try {
      const uploads = new PacedUploads(gpu);
      const [positions, indices] = [surface.positions, surface.indices].map((values) =>
        handles.add(uploads.add({ label: 'compared surface', owner: 'compare' }, values)),
      );
      await uploads.finish();
      const vertexCount = surface.positions.length / 3;
      const geometry = {
        kind: surface.indices.length > 0 ? 'triangles' : 'points',
        positions,
        indices,
        vertexCount,
        elementCount: surface.indices.length / 3 || vertexCount,
        bounds: bounds.ofPositions(surface.positions),
      } as const;
      const bvh = handles.add(new SceneBvh(gpu));
      await bvh.update([{ geometry, worldFromGeometry: IDENTITY, object: 0 }]);
      return new SurfaceSearch(gpu, bvh, { surfacePositions: positions, surfaceIndices: indices }, handles);
    } catch (error) {
      handles.release();
      throw error;
    }
  }

  release(): void {
    this.#handles.release();
  }
}
