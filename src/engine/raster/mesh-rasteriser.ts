import { clipFromView, type Camera } from '../../geometry/camera.ts';
import * as mat4 from '../../geometry/mat4.ts';
import type { Vec3 } from '../../geometry/vec3.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle, TextureHandle } from '../gpu/handle.ts';
import type { Kernel, RenderKernel } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { buildDrawList, passesOf, type Draw, type MeshObject } from './draw-list.ts';
import { createEnvironment, prepareEnvironment, type Environment } from './environment.ts';
import type { GpuMaterial } from './gpu-materials.ts';
import type { Panorama } from './panorama.ts';
import { COLOR_FORMAT, DEPTH_FORMAT, pipelineRequest, SAMPLE_COUNT, type Variant } from './pipelines.ts';
import { studioPanorama } from './studio.ts';

export type { MeshObject };

export interface MeshView {
  readonly objects: readonly MeshObject[];
  readonly camera: Camera;
  /** In display space, from 0 to 1. */
  readonly background: Vec3;
  /** In stops. */
  readonly exposure: number;
  /** The light, by default the studio. It is filtered again whenever it is another object than in the last draw. */
  readonly panorama?: Panorama;
}

/** Four samples a pixel, not resolved. The next draw reuses them. */
export interface MeshTargets {
  /** Tone-mapped, in display space. */
  readonly color: TextureHandle;
  /** near / z, and 0 where nothing solid was drawn. */
  readonly depth: TextureHandle;
}

/** Draws triangles, lines and points into multisampled colour and depth. */
export class MeshRasteriser {
  readonly #gpu: Gpu;
  readonly #kernels = new Map<Variant, RenderKernel>();
  #environmentFilter: Kernel | undefined;
  #light: { panorama: Panorama; environment: Environment } | undefined;
  #matrices: BufferHandle | undefined;
  #targets: MeshTargets | undefined;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
  }

  /** Compiles what these objects need from any camera, and nothing else. */
  async prepare(objects: readonly MeshObject[]): Promise<void> {
    const missing = new Set<Variant>();
    const need = (variant: Variant | undefined): void => {
      if (variant && !this.#kernels.has(variant)) missing.add(variant);
    };
    for (const object of objects) {
      for (const batch of object.meshes.batches) {
        const passes = passesOf(object, batch);
        need(passes.solid);
        passes.blended.forEach(need);
        if (object.wireframe) need(passes.wireframe);
      }
    }
    if (missing.size === 0) return;
    const variants = [...missing];
    const [filter, ...kernels] = await Promise.all([
      prepareEnvironment(this.#gpu),
      ...variants.map((variant) => this.#gpu.kernels.render(pipelineRequest(variant))),
    ]);
    this.#environmentFilter = filter;
    variants.forEach((variant, i) => this.#kernels.set(variant, kernels[i]));
  }

  /** At most once in a submission, since the matrices are written ahead of it. */
  draw(recorder: Recorder, { objects, camera, background, exposure, panorama }: MeshView): MeshTargets {
    const { draws, eyeFromPrimitives } = buildDrawList(objects, camera);
    if (objects.every(({ meshes }) => meshes.placed.length === 0)) this.#releaseSceneMemory();
    const shared: Bindings =
      draws.length === 0
        ? {}
        : {
            ...this.#environmentOf(panorama ?? studioPanorama()).bindings,
            eyeFromPrimitives: this.#uploadMatrices(eyeFromPrimitives),
            view: viewUniform(camera, exposure),
          };
    const targets = this.#targetsFor(camera);
    const [color, depth] = [targets.color, targets.depth].map((target) => recorder.use(target).createView());
    recorder.stage('meshes');
    recorder.renderPass(
      {
        colorAttachments: [{ view: color, clearValue: [...background, 1], loadOp: 'clear', storeOp: 'store' }],
        depthStencilAttachment: { view: depth, depthClearValue: 0, depthLoadOp: 'clear', depthStoreOp: 'store' },
      },
      (pass) => this.#record(recorder, pass, draws, shared, camera),
    );
    return targets;
  }

  /** Frees all its memory. It may draw again afterwards. */
  release(): void {
    this.#releaseSceneMemory();
    this.#releaseTargets();
  }

  #record(
    recorder: Recorder,
    pass: GPURenderPassEncoder,
    draws: readonly Draw[],
    shared: Bindings,
    { width, height }: Camera,
  ): void {
    const sharedGroups = new Map<RenderKernel, GPUBindGroup>();
    let boundKernel: RenderKernel | undefined;
    let boundMaterial: GpuMaterial | undefined;
    let boundColumns: Draw['columnsPx'];
    for (const { variant, batch, firstInstance, instanceCount, columnsPx } of draws) {
      if (columnsPx !== boundColumns) {
        const [left, right] = columnsPx ?? [0, width];
        pass.setScissorRect(left, 0, right - left, height);
        boundColumns = columnsPx;
      }
      const kernel = this.#kernels.get(variant);
      if (!kernel) throw new Error(NOT_PREPARED);
      if (kernel !== boundKernel) {
        if (!sharedGroups.has(kernel)) sharedGroups.set(kernel, recorder.bindGroup(kernel, 0, shared));
        pass.setPipeline(kernel.pipeline);
        pass.setBindGroup(0, sharedGroups.get(kernel));
      }
      if (kernel !== boundKernel || batch.material !== boundMaterial)
        batch.material.bindings.bind(recorder, pass, kernel);
      [boundKernel, boundMaterial] = [kernel, batch.material];
      batch.vertices.bind(recorder, pass, kernel);
      const { indices, elementCount } = batch.geometry;
      if (variant.shader === 'surface') {
        pass.setIndexBuffer(indices.raw, 'uint32');
        pass.drawIndexed(3 * elementCount, instanceCount, 0, 0, firstInstance);
      } else {
        pass.draw((variant.shader === 'lines' ? 6 : 3) * elementCount, instanceCount, 0, firstInstance);
      }
    }
  }

  #environmentOf(panorama: Panorama): Environment {
    if (this.#light?.panorama === panorama) return this.#light.environment;
    if (!this.#environmentFilter) throw new Error(NOT_PREPARED);
    const environment = createEnvironment(this.#gpu, this.#environmentFilter, panorama);
    this.#light?.environment.release();
    this.#light = { panorama, environment };
    return environment;
  }

  #uploadMatrices(matrices: Float32Array<ArrayBuffer>): BufferHandle {
    const { memory, device } = this.#gpu;
    if (!this.#matrices || this.#matrices.size < matrices.byteLength) {
      // Room for every placement, so that turning the camera never allocates.
      const larger = memory.createBuffer({ label: 'placements', owner: 'meshes', size: matrices.buffer.byteLength });
      this.#matrices?.release();
      this.#matrices = larger;
    }
    device.queue.writeBuffer(this.#matrices.raw, 0, matrices);
    return this.#matrices;
  }

  #targetsFor({ width, height }: Camera): MeshTargets {
    if (this.#targets?.color.raw.width === width && this.#targets.color.raw.height === height) return this.#targets;
    this.#releaseTargets();
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING;
    const shape = { owner: 'frame', width, height, usage, sampleCount: SAMPLE_COUNT };
    const color = this.#gpu.memory.createTexture({ ...shape, label: 'mesh colour', format: COLOR_FORMAT });
    try {
      const depth = this.#gpu.memory.createTexture({ ...shape, label: 'mesh depth', format: DEPTH_FORMAT });
      return (this.#targets = { color, depth });
    } catch (error) {
      color.release();
      throw error;
    }
  }

  #releaseTargets(): void {
    this.#targets?.color.release();
    this.#targets?.depth.release();
    this.#targets = undefined;
  }

  #releaseSceneMemory(): void {
    this.#light?.environment.release();
    this.#matrices?.release();
    this.#light = this.#matrices = undefined;
  }
}

const NOT_PREPARED = 'MeshRasteriser.prepare must be awaited, with the same objects, before draw';

function viewUniform(camera: Camera, exposure: number): Bindings[string] {
  const viewFromEye = mat4.invert([...camera.worldFromView.slice(0, 12), 0, 0, 0, 1]);
  return {
    clipFromEye: mat4.multiply(clipFromView(camera), viewFromEye),
    sizePx: [camera.width, camera.height],
    focalPx: camera.fy,
    exposure: 2 ** exposure,
  };
}
