import { inSpans } from '../../geometry/work/in-spans.ts';
import { addsAnything } from '../../geometry/looks/mesh-display.ts';
import type { Panorama } from '../../geometry/looks/panorama.ts';
import type { Primitive } from '../../geometry/meshes/mesh.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle, TextureHandle } from '../gpu/handle.ts';
import type { Kernel, RenderKernel } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { packArray, type Layout } from '../gpu/struct-layout.ts';
import type { DrawPoints } from '../points/draw-points.ts';
import { batchesOf } from './batches.ts';
import { brdfTable } from './brdf-table.ts';
import type { DrawCaps } from './caps.ts';
import { buildDrawList, variantsOf } from './draw-list.ts';
import { clearedColor, clearedDepth, coverPicture, encodeDraws, type Drawing } from './encode-draws.ts';
import { createEnvironment, prepareEnvironment, type Environment } from './environment.ts';
import { prepareFinish, type DrawFinish } from './finish.ts';
import { FrameMemory } from './frame-memory.ts';
import { placedKeyLight } from './key-light.ts';
import { peelLayers, prepareLayers } from './layers.ts';
import { lightRow, viewUniform, type MeshObject, type MeshScene, type MeshView } from './mesh-view.ts';
import {
  BACKDROP_PIPELINE,
  COLOR_FORMAT,
  DEPTH_FORMAT,
  pipelineRequest,
  plainVariants,
  withAlpha,
  type SceneConditions,
  type Variant,
} from './pipelines.ts';
import { PlacementTables } from './placement-tables.ts';
import { ShadowMaps, type Shadows } from './shadow-maps.ts';
import { studioPanorama } from './studio.ts';
import { rasterStruct } from './uniform-table.ts';

export type { MeshObject, MeshScene, MeshView };

/** The next draw reuses them. */
export interface MeshTargets {
  /** Tone-mapped, in display space. Like the depth, it has four samples a pixel, not resolved. */
  readonly color: TextureHandle;
  /** As `storedDepthOf` gives it, and 0 where nothing solid was drawn. */
  readonly depth: TextureHandle;
  /** Of a layered view: rg32uint, from front to back. A texel is a premultiplied RGBA8 colour, then the bits of a view depth. */
  readonly layers?: TextureHandle;
  /** Of a view with a finish, which it shows in place of `color`. It is rgba32uint, with a packed colour for each sample. */
  readonly finished?: TextureHandle;
}

/** What is compiled only for the scenes that need it, beside the pipelines of their meshes. */
interface Tools {
  environmentFilter?: Kernel;
  lightLayout?: Layout;
  backdrop?: RenderKernel;
  gatherLayer?: Kernel;
  drawCaps?: DrawCaps;
  drawPoints?: DrawPoints;
  drawFinish?: DrawFinish;
}

const seesThrough = ({ shader, alpha }: Variant): boolean => alpha === 'blend' && shader !== 'wireframe';
const hasCaps = ({ sections = [] }: MeshScene): boolean => sections.some(({ capped }) => capped);
const shows = ({ objects }: MeshScene, kind: Primitive['kind']): boolean =>
  objects.some(({ meshes }) => batchesOf(meshes).some(({ shape }) => shape.kind === kind));
const hasPoints = (scene: MeshScene): boolean => shows(scene, 'points');

const conditionsOf = ({ meshView = 'lit', finish, lights = [] }: MeshScene): SceneConditions => ({
  ...(meshView !== 'lit' && { MESH_VIEW: true }),
  ...(finish?.shadows && lights.length > 0 && { LIGHT_SHADOWS: true }),
});

function prepared<Tool>(tool: Tool | undefined): Tool {
  if (!tool) throw new Error('MeshRasteriser.prepare must be awaited, with the same scene, before draw');
  return tool;
}

/** The tables that the CPU makes are made in turns, while the kernels compile. */
async function prepareLighting(gpu: Gpu): ReturnType<typeof prepareEnvironment> {
  const tables = [studioPanorama, brdfTable];
  const making = inSpans(tables.length, undefined, (index) => tables[index](), 1);
  return (await Promise.all([prepareEnvironment(gpu), making]))[0];
}

/** Draws triangles, curves, lines and points into multisampled colour and depth. */
export class MeshRasteriser {
  readonly #gpu: Gpu;
  /** By the JSON of the scene's conditions. */
  readonly #kernels = new Map<string, Map<Variant, RenderKernel>>();
  readonly #tools: Tools = {};
  /** Apart, so that each is freed when its job ends. */
  readonly #memory: Record<'targets' | 'scene' | 'caps' | 'layers' | 'finish', FrameMemory>;
  readonly #placements: PlacementTables;
  readonly #shadowMaps: ShadowMaps;
  #light: { panorama: Panorama; isShown: boolean; environment: Environment } | undefined;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#placements = new PlacementTables(gpu);
    this.#shadowMaps = new ShadowMaps(gpu);
    const memory = (): FrameMemory => new FrameMemory(gpu);
    this.#memory = { targets: memory(), scene: memory(), caps: memory(), layers: memory(), finish: memory() };
  }

  /** Whether anything in the scene blends, in view or not. */
  hasSeeThrough(scene: MeshScene): boolean {
    return [...variantsOf(scene)].some(seesThrough);
  }

  /** Whether its picture has `finished` colours. Only triangles need them. */
  isFinished(scene: MeshScene): boolean {
    return addsAnything(scene.finish) && shows(scene, 'triangles');
  }

  /** Compiles what this scene needs from any camera, and nothing else. */
  async prepare(scene: MeshScene): Promise<void> {
    const gpu = this.#gpu;
    const variants = [...variantsOf(scene)].flatMap((variant) =>
      scene.layered && seesThrough(variant) ? [withAlpha(variant, 'peel'), withAlpha(variant, 'remainder')] : variant,
    );
    const need = async <Name extends keyof Tools>(
      name: Name,
      when: unknown,
      make: () => Promise<Tools[Name]>,
    ): Promise<void> => {
      if (when) this.#tools[name] ??= await make();
    };
    const [kernels, conditions] = [this.#kernelsFor(scene), conditionsOf(scene)];
    const isLit = variants.length > 0 || hasPoints(scene) || scene.environment?.backdrop;
    await Promise.all([
      need('environmentFilter', isLit, () => prepareLighting(gpu)),
      need('lightLayout', isLit, () => rasterStruct('Light')),
      need('backdrop', scene.environment?.backdrop, () => gpu.kernels.render(BACKDROP_PIPELINE)),
      need('gatherLayer', scene.layered, () => prepareLayers(gpu)),
      need('drawCaps', hasCaps(scene), async () => (await import('./caps.ts')).prepareCaps(gpu)),
      need('drawPoints', hasPoints(scene), async () => (await import('../points/draw-points.ts')).preparePoints(gpu)),
      need('drawFinish', this.isFinished(scene), () => prepareFinish(gpu)),
      this.#shadowMaps.prepare(scene),
      ...variants
        .filter((variant) => !kernels.has(variant))
        .map(async (variant) => kernels.set(variant, await gpu.kernels.render(pipelineRequest(variant, conditions)))),
    ]);
  }

  /** Does ahead of time what the first frame of plain triangles would have to wait for. */
  async warmUp(isFinished: boolean): Promise<void> {
    const gpu = this.#gpu;
    const pipelines = plainVariants().map((variant) => gpu.kernels.render(pipelineRequest(variant)));
    await Promise.all([...pipelines, prepareLighting(gpu), rasterStruct('Light'), isFinished && prepareFinish(gpu)]);
  }

  /** At most once in a submission, since the matrices are written ahead of it. */
  draw(recorder: Recorder, view: MeshView): MeshTargets {
    const { camera, layered } = view;
    const [tools, memory] = [this.#tools, this.#memory];
    const { solid, blended, wireframes, points } = buildDrawList(view);
    const showsBackdrop = !!view.environment?.backdrop;
    if (!showsBackdrop && view.objects.every(({ meshes }) => !meshes.showsAny)) this.#releaseSceneMemory();
    if (!hasCaps(view)) memory.caps.release();
    if (!layered) memory.layers.release();
    // With a cap in view, the box of its mesh is too.
    const showsMeshes = solid.length + blended.length + points.length > 0;
    // A shadow may be in view when its mesh is not.
    const isFinished = this.isFinished(view);
    if (!isFinished) for (const each of [memory.finish, this.#shadowMaps]) each.release();
    const light = showsMeshes || showsBackdrop || isFinished ? this.#environmentOf(view) : undefined;
    const placements = showsMeshes || isFinished ? this.#placements.update(view.objects) : {};
    const { rotationDegrees, intensity } = view.environment ?? {};
    const key = light && isFinished ? placedKeyLight(light.key, rotationDegrees, intensity) : undefined;
    const shadows = key && this.#shadowMaps.update(recorder, view, key, placements);
    const shared = {
      ...(light && { ...light.bindings, punctualLights: this.#lightTable(view, shadows) }),
      ...shadows?.bindings,
      ...placements,
      view: viewUniform(view),
    };
    const kernels = this.#kernelsFor(view);
    const drawing: Drawing = { recorder, camera, shared, kernelOf: (variant) => prepared(kernels.get(variant)) };
    const color = memory.targets.attachment('mesh colour', camera, COLOR_FORMAT);
    const depth = memory.targets.attachment('mesh depth', camera, DEPTH_FORMAT);
    const lightCaps = showsMeshes && hasCaps(view) ? prepared(tools.drawCaps)(drawing, memory.caps, view) : undefined;
    const showPoints = points.length > 0 ? prepared(tools.drawPoints)(drawing, points) : undefined;
    recorder.stage('meshes');
    recorder.renderPass(
      {
        colorAttachments: clearedColor(recorder, color, [...view.background, 0]),
        depthStencilAttachment: clearedDepth(recorder, depth),
      },
      (pass) => {
        encodeDraws(drawing, pass, solid);
        lightCaps?.(pass);
        if (showsBackdrop) coverPicture(drawing, pass, prepared(tools.backdrop));
        showPoints?.(pass);
        encodeDraws(drawing, pass, layered ? wireframes : [...blended, ...wireframes]);
      },
    );
    return {
      color,
      depth,
      finished: key && prepared(tools.drawFinish)(drawing, memory.finish, { view, key, color, depth }),
      layers: layered ? peelLayers(drawing, prepared(tools.gatherLayer), memory.layers, blended, depth) : undefined,
    };
  }

  /** Frees all its memory. It may draw again afterwards. */
  release(): void {
    this.#releaseSceneMemory();
    for (const memory of Object.values(this.#memory)) memory.release();
  }

  #kernelsFor(scene: MeshScene): Map<Variant, RenderKernel> {
    const key = JSON.stringify(conditionsOf(scene));
    return this.#kernels.get(key) ?? this.#kernels.set(key, new Map()).get(key)!;
  }

  #environmentOf({ environment }: MeshView): Environment {
    const { panorama = studioPanorama(), backdrop: isShown = false } = environment ?? {};
    if (this.#light?.panorama !== panorama || (isShown && !this.#light.isShown)) {
      const made = createEnvironment(this.#gpu, prepared(this.#tools.environmentFilter), panorama, isShown);
      this.#light?.environment.release();
      this.#light = { panorama, isShown, environment: made };
    }
    return this.#light.environment;
  }

  #lightTable({ lights = [], camera }: MeshView, shadows?: Shadows): BufferHandle {
    const layout = prepared(this.#tools.lightLayout);
    const rows = lights.map((light, index) => lightRow(light, camera, shadows?.ofLights[index]));
    // A binding cannot be empty.
    const bytes = rows.length > 0 ? packArray(layout, rows) : new Uint8Array(layout.size);
    return this.#memory.scene.written('lights', bytes);
  }

  #releaseSceneMemory(): void {
    this.#light?.environment.release();
    this.#light = undefined;
    this.#memory.scene.release();
    this.#placements.release();
    this.#shadowMaps.release();
  }
}
