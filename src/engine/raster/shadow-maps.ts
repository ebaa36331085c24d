/** Depth pictures of the solid triangles from each light. A map is drawn again only when it would differ. */
import type { Camera } from '../../geometry/cameras/camera.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { TextureHandle } from '../gpu/handle.ts';
import type { RenderKernel, RenderRequest } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { StructFields } from '../gpu/struct-layout.ts';
import { buildDrawList, variantsOf } from './draw-list.ts';
import { encodeDraws } from './encode-draws.ts';
import { boxAround } from './extent.ts';
import type { KeyLight } from './key-light.ts';
import { clipFromEye, viewUniform, type MeshScene, type MeshView } from './mesh-view.ts';
import { DEPTH_FORMAT, type Variant } from './pipelines.ts';
import { camerasOfLight, MAP_SIDE, parallelCamera } from './shadow-cameras.ts';

/** The key light has the first map, and the view from under the ground the second. As in `shaders/raster/shadows.wesl`. */
const [OWN_MAPS, MOST_MAPS] = [2, 16];

/** Where a punctual light's maps are in the array. One that found no room has none, and casts no shadow. */
export interface MapRange {
  readonly firstMap: number;
  readonly mapCount: number;
}

export interface Shadows {
  readonly bindings: Bindings;
  /** By the index of the light. */
  readonly ofLights: readonly MapRange[];
}

const castsShadow = ({ shader, alpha }: Variant): boolean => shader === 'surface' && alpha !== 'blend';

/** Both sides cast, since an open sheet has only one. Only cut-outs and sections need a fragment stage. */
function depthPipeline({ alpha, textured, cut }: Variant): RenderRequest {
  const MASK = alpha === 'mask';
  return {
    name: 'raster/shadow_map',
    conditions: { MASK, TEXTURED: MASK && textured, CUT: cut },
    vertex: { entryPoint: 'vertexMain' },
    fragment: MASK || cut ? { entryPoint: 'fragmentMain', targets: [] } : undefined,
    depthStencil: { format: DEPTH_FORMAT, depthWriteEnabled: true, depthCompare: 'greater', depthBiasSlopeScale: -1.5 },
  };
}

/** `ShadowMap` in `shaders/raster/shadows.wesl`, for a picture that is taken from `eye`. */
function mapRow(map: Camera, eye: Camera): StructFields {
  const shift = vec3.subtract(mat4.column(eye.worldFromView, 3), mat4.column(map.worldFromView, 3));
  const spans = [MAP_SIDE / map.fx, MAP_SIDE / map.fy, map.near - (map.orthographic?.far ?? 0)];
  return {
    clipFromEye: mat4.multiply(clipFromEye(map), mat4.translation(shift)),
    eyeFromMap: spans.flatMap((span, axis) => vec3.scale(mat4.column(map.worldFromView, axis), span)),
    texelSize: 1 / map.fx,
  };
}

/** All that a map depends on besides its camera. Two such lists are compared entry by entry. */
const castersOf = ({ objects, sections = [], meshView }: MeshScene): unknown[] => [
  JSON.stringify([sections, meshView]),
  ...objects.flatMap(({ meshes, material, worldFromModel, rays }) => [
    meshes,
    material,
    rays?.shadow,
    ...worldFromModel,
  ]),
];

export class ShadowMaps {
  readonly #gpu: Gpu;
  readonly #kernels = new Map<Variant, RenderKernel>();
  readonly #shadowSampler: GPUSampler;
  #texture: TextureHandle | undefined;
  #casters: readonly unknown[] = [];
  /** By layer, the JSON of the camera that it was drawn through. */
  #drawn: string[] = [];

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#shadowSampler = gpu.device.createSampler({
      compare: 'greater-equal',
      minFilter: 'linear',
      magFilter: 'linear',
    });
  }

  async prepare(scene: MeshScene): Promise<void> {
    if (!scene.finish?.shadows && !scene.finish?.ground) return;
    const missing = [...variantsOf(scene)].filter((variant) => castsShadow(variant) && !this.#kernels.has(variant));
    await Promise.all(
      missing.map(async (variant) =>
        this.#kernels.set(variant, await this.#gpu.kernels.render(depthPipeline(variant))),
      ),
    );
  }

  /** `placements` are the bindings of the view's `PlacementTables`. */
  update(recorder: Recorder, view: MeshView, key: KeyLight, placements: Bindings): Shadows {
    const { finish: { shadows, ground } = {}, lights = [] } = view;
    const box = boxAround(view.objects);
    const casts = !!(shadows || ground) && bounds.longestSide(box) > 0;
    const cameras: (Camera | undefined)[] = [
      casts ? parallelCamera(box, vec3.scale(key.towards, -1)) : undefined,
      casts && ground ? parallelCamera(box, [0, 1, 0]) : undefined,
    ];
    const ofLights = lights.map((light): MapRange => {
      const [firstMap, own] = [cameras.length, casts && light.intensity > 0 ? camerasOfLight(light, box) : []];
      if (firstMap + own.length <= MOST_MAPS) cameras.push(...own);
      return { firstMap, mapCount: cameras.length - firstMap };
    });

    const shadowDepths = this.#textureOf(casts ? MAP_SIDE : 1, Math.max(OWN_MAPS, cameras.length));
    const casters = castersOf(view);
    if (casters.length !== this.#casters.length || casters.some((entry, i) => entry !== this.#casters[i]))
      [this.#casters, this.#drawn] = [casters, []];
    recorder.stage('shadow maps');
    const drawn = this.#drawn;
    cameras.forEach((camera, layer) => {
      const json = JSON.stringify(camera);
      if (!camera || drawn[layer] === json) return;
      this.#drawMap(recorder, { ...view, camera }, placements, shadowDepths, layer);
      recorder.onceSubmitted(() => (drawn[layer] = json));
    });
    const shadowMaps = { list: cameras.map((camera) => mapRow(camera ?? view.camera, view.camera)) };
    return { bindings: { shadowDepths, shadowSampler: this.#shadowSampler, shadowMaps }, ofLights };
  }

  release(): void {
    this.#texture?.release();
    [this.#texture, this.#casters, this.#drawn] = [undefined, [], []];
  }

  #drawMap(recorder: Recorder, view: MeshView, placements: Bindings, maps: TextureHandle, layer: number): void {
    const draws = buildDrawList(view)
      .solid.filter(({ variant, object }) => castsShadow(variant) && object.rays?.shadow !== false)
      .map((draw) => ({ ...draw, columnsPx: undefined }));
    const shared = { ...placements, view: viewUniform(view) };
    const drawing = { recorder, camera: view.camera, shared, kernelOf: (each: Variant) => this.#kernels.get(each)! };
    const target = recorder.use(maps).createView({ dimension: '2d', baseArrayLayer: layer });
    recorder.renderPass(
      {
        colorAttachments: [],
        depthStencilAttachment: { view: target, depthClearValue: 0, depthLoadOp: 'clear', depthStoreOp: 'store' },
      },
      (pass) => encodeDraws(drawing, pass, draws),
    );
  }

  #textureOf(side: number, layers: number): TextureHandle {
    if (this.#texture?.raw.width === side && this.#texture.raw.depthOrArrayLayers === layers) return this.#texture;
    this.release();
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING;
    const shape = { width: side, height: side, layers, format: DEPTH_FORMAT } as const;
    return (this.#texture = this.#gpu.memory.createTexture({ ...shape, label: 'shadow maps', owner: 'frame', usage }));
  }
}
