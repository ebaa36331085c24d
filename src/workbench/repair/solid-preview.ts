import { MeshStand } from '../../engine/frame/mesh-stand.ts';
import type { GpuModel } from '../../engine/frame/gpu-model.ts';
import { releaseMesh, retainMesh, type GpuMesh } from '../../engine/mesh/gpu-mesh.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { DrawnObject } from '../../runtime/draw-list.ts';
import type { Engine } from '../../runtime/engine.ts';
import { Changes } from '../../runtime/watch.ts';
import type { NodeId } from '../../scene/document.ts';
import { worldFromModel } from '../../scene/transform.ts';

/** Shows solids straight from the GPU, in the place of some nodes, before any of them is an asset. It belongs to one engine. */
export class SolidPreview {
  readonly #engine: Engine;
  readonly #nodes: readonly NodeId[];
  readonly #changes = new Changes();
  readonly #remove: () => void;
  #stand: Promise<MeshStand> | undefined;
  #shown: { readonly mesh: GpuMesh; readonly model: GpuModel; readonly origin: Vec3 } | undefined;
  #isEnded = false;

  /** A solid stands where the first of `nodes` that is in the scene does. */
  constructor(engine: Engine, nodes: readonly NodeId[]) {
    this.#engine = engine;
    this.#nodes = nodes;
    this.#remove = engine.overrides.add({
      apply: (objects) => this.#apply(objects),
      follows: { sources: [this.#changes] },
      release: () => this.#release(),
    });
  }

  /** The caller keeps its own reference to the mesh. One that is larger than a binding is not shown. */
  async show(mesh: GpuMesh, origin: Vec3): Promise<void> {
    const { gpu } = this.#engine;
    if (this.#isEnded || mesh.indices.size > gpu.memory.maxBindingSize) return;
    const stand = await (this.#stand ??= MeshStand.create(gpu));
    if (this.#isEnded) return;
    const earlier = this.#shown;
    this.#shown = { mesh: retainMesh(mesh), model: stand.holding(mesh), origin };
    this.#changes.announce();
    if (earlier) void this.#engine.inTurn(() => releaseMesh(earlier.mesh));
  }

  end(): void {
    this.#isEnded = true;
    this.#remove();
  }

  #apply(objects: readonly DrawnObject[]): readonly DrawnObject[] {
    const { nodes } = this.#engine.runtime.scene;
    const [place] = this.#nodes.flatMap((id) => nodes.filter((node) => node.id === id));
    if (!this.#shown || !place) return objects;
    const { model, origin } = this.#shown;
    const placing = mat4.multiply(worldFromModel(place), mat4.translation(origin));
    const others = objects.filter(({ node }) => !this.#nodes.includes(node));
    return [
      ...others,
      { node: place.id, model, worldFromModel: placing, wireframe: place.wireframe, isFleeting: true },
    ];
  }

  #release(): void {
    if (this.#shown) releaseMesh(this.#shown.mesh);
    this.#shown = undefined;
    this.#stand?.then(
      (stand) => stand.release(),
      () => undefined,
    );
  }
}
