import { inSpans } from '../../geometry/work/in-spans.ts';
import type { Panorama } from '../../geometry/looks/panorama.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { TextureHandle } from '../gpu/handle.ts';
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
import { FrameMemory } from './frame-memory.ts';
import { peelLayers, prepareLayers } from './layers.ts';
import { lightRow, viewUniform, type MeshObject, type MeshScene, type MeshView } from './mesh-view.ts';
import {
  BACKDROP_PIPELINE,
  COLOR_FORMAT,
  DEPTH_FORMAT,
  pipelineRequest,
  plainVariants,
  withAlpha,
  type Variant,
} from './pipelines.ts';
import { PlacementTables } from './placement-tables.ts';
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
}

/** What is compiled only for the scenes that need it, beside the pipelines of their meshes. */
interface Tools {
  environmentFilter?: Kernel;
  lightLayout?: Layout;
  backdrop?: RenderKernel;
  gatherLayer?: Kernel;
  drawCaps?: DrawCaps;
  drawPoints?: DrawPoints;
}

const seesThrough = ({ shader, alpha }: Variant): boolean => alpha === 'blend' && shader !== 'wireframe';
const hasCaps = ({ sections = [] }: MeshScene): boolean => sections.some(({ capped }) => capped);
const hasPoints = ({ objects }: MeshScene): boolean =>
  objects.some(({ meshes }) => batchesOf(meshes).some(({ shape }) => shape.kind === 'points'));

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
  readonly #kernels = new Map<Variant, RenderKernel>();
  readonly #tools: Tools = {};
  /** Apart, so that each is freed when its job ends. */
  readonly #memory: Record<'targets' | 'scene' | 'caps' | 'layers', FrameMemory>;
  readonly #placements: PlacementTables;
  #light: { panorama: Panorama; isShown: boolean; environment: Environment } | undefined;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#placements = new PlacementTables(gpu);
    const memory = (): FrameMemory => new FrameMemory(gpu);
    this.#memory = { targets: memory(), scene: memory(), caps: memory(), layers: memory() };
  }

  /** Whether anything in the scene blends, in view or not. */
  hasSeeThrough(scene: MeshScene): boolean {
    return [...variantsOf(scene)].some(seesThrough);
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
    const isLit = variants.length > 0 || hasPoints(scene) || scene.environment?.backdrop;
    await Promise.all([
      need('environmentFilter', isLit, () => prepareLighting(gpu)),
      need('lightLayout', isLit, () => rasterStruct('Light')),
      need('backdrop', scene.environment?.backdrop, () => gpu.kernels.render(BACKDROP_PIPELINE)),
      need('gatherLayer', scene.layered, () => prepareLayers(gpu)),
      need('drawCaps', hasCaps(scene), async () => (await import('./caps.ts')).prepareCaps(gpu)),
      need('drawPoints', hasPoints(scene), async () => (await import('../points/draw-points.ts')).preparePoints(gpu)),
      ...variants
        .filter((variant) => !this.#kernels.has(variant))
        .map(async (variant) => this.#kernels.set(variant, await gpu.kernels.render(pipelineRequest(variant)))),
    ]);
  }

  /** Does ahead of time what the first frame of plain triangles would have to wait for. */
  async warmUp(): Promise<void> {
    const gpu = this.#gpu;
    const pipelines = plainVariants().map((variant) => gpu.kernels.render(pipelineRequest(variant)));
    await Promise.all([...pipelines, prepareLighting(gpu), rasterStruct('Light')]);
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
    const shared = {
      ...((showsMeshes || showsBackdrop) && this.#lightBindings(view)),
      ...(showsMeshes && this.#placements.update(view.objects)),
      view: viewUniform(view),
    };
    const drawing: Drawing = { recorder, camera, shared, kernelOf: (variant) => prepared(this.#kernels.get(variant)) };
    const color = memory.targets.attachment('mesh colour', camera, COLOR_FORMAT);
    const depth = memory.targets.attachment('mesh depth', camera, DEPTH_FORMAT);
    const lightCaps = showsMeshes && hasCaps(view) ? prepared(tools.drawCaps)(drawing, memory.caps, view) : undefined;
    const showPoints = points.length > 0 ? prepared(tools.drawPoints)(drawing, points) : undefined;
    recorder.stage('meshes');
    recorder.renderPass(
      {
        colorAttachments: clearedColor(recorder, color, [...view.background, 1]),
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
    if (!layered) return { color, depth };
    return { color, depth, layers: peelLayers(drawing, prepared(tools.gatherLayer), memory.layers, blended, depth) };
  }

  /** Frees all its memory. It may draw again afterwards. */
  release(): void {
    this.#releaseSceneMemory();
    for (const memory of Object.values(this.#memory)) memory.release();
  }

  #lightBindings({ environment, lights = [], camera }: MeshView): Bindings {
    const { panorama = studioPanorama(), backdrop: isShown = false } = environment ?? {};
    if (this.#light?.panorama !== panorama || (isShown && !this.#light.isShown)) {
      const made = createEnvironment(this.#gpu, prepared(this.#tools.environmentFilter), panorama, isShown);
      this.#light?.environment.release();
      this.#light = { panorama, isShown, environment: made };
    }
    const layout = prepared(this.#tools.lightLayout);
    const rows = lights.map((light) => lightRow(light, camera));
    // A binding cannot be empty.
    const bytes = rows.length > 0 ? packArray(layout, rows) : new Uint8Array(layout.size);
    return { ...this.#light.environment.bindings, punctualLights: this.#memory.scene.written('lights', bytes) };
  }

  #releaseSceneMemory(): void {
    this.#light?.environment.release();
    this.#light = undefined;
    this.#memory.scene.release();
    this.#placements.release();
  }
}
