import { DEFAULT_MATERIAL } from '../../geometry/looks/material.ts';
import { IDENTITY } from '../../geometry/maths/mat4.ts';
import { EMPTY_MODEL } from '../../geometry/models/model.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { geometryOf, type GpuMesh } from '../mesh/gpu-mesh.ts';
import { GpuModel } from './gpu-model.ts';

/** Draws meshes that exist only on the GPU, in plain clay. It is a model of one triangle, whose buffers are exchanged. */
export class MeshStand {
  readonly #model: GpuModel;

  private constructor(model: GpuModel) {
    this.#model = model;
  }

  static async create(gpu: Gpu): Promise<MeshStand> {
    const [positions, indices] = [Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0), Uint32Array.of(0, 1, 2)];
    const model = await GpuModel.upload(gpu, {
      ...EMPTY_MODEL,
      primitives: [{ kind: 'triangles', positions, indices, material: 0, bounds: { min: [0, 0, 0], max: [1, 1, 0] } }],
      placements: [{ part: 0, primitive: 0, modelFromPrimitive: IDENTITY }],
      materials: [DEFAULT_MATERIAL],
    });
    return new MeshStand(model);
  }

  /** The result owns nothing. The mesh's buffers must have `meshUsage`, and each must fit one binding. */
  holding(mesh: GpuMesh): GpuModel {
    const { positions, indices } = mesh;
    const meshes = this.#model.meshes.posed((piece) => ({
      ...piece,
      geometry: { ...piece.geometry, ...geometryOf(mesh) },
      vertices: piece.vertices.with({ positions, indices }),
    }));
    return this.#model.withMeshes(meshes);
  }

  release(): void {
    this.#model.release();
  }
}
