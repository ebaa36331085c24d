import { viewDepthOf } from '../../geometry/cameras/camera.ts';
import type { PartId } from '../../geometry/models/parts.ts';
import type { Size } from '../../geometry/pictures/raster-image.ts';
import { GpuError } from '../gpu/errors.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { TextureHandle } from '../gpu/handle.ts';
import { measureMs } from '../gpu/measure.ts';
import type { PassTime } from '../gpu/pass-timer.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { sortShapes } from '../primitives/sort.ts';
import type { MeshRasteriser, MeshScene } from '../raster/mesh-rasteriser.ts';
import type { BlendFeatures } from '../splats/blend.ts';
import { SplatRasteriser, type DrawSplats, type SplatOptions } from '../splats/splat-rasteriser.ts';
import { FrameTargets } from './frame-targets.ts';
import { prepareHeatMap, type DrawHeatMap } from './heat-map.ts';
import { splatObjectsOf, type FrameRequest } from './request.ts';

export { DEFAULT_FRAME_SETTINGS, type FrameObject, type FrameRequest, type FrameSettings } from './request.ts';

export interface FrameReport {
  /** False if a buffer overflowed. It has grown since, and the frame must be drawn again. */
  readonly complete: boolean;
  readonly passTimes: readonly PassTime[];
  readonly visibleSplats: number;
  /** Pairs of a splat and a tile of its bounding box, before the exact test. */
  readonly tileEntries: number;
  /** The count at the hot end of the heat map, or 0 without one. */
  readonly heatMapMax: number;
}

/** The next frame of the same size is drawn into the same textures. */
export interface Frame {
  /** rgba8unorm, in display space. */
  readonly color: TextureHandle;
  /** r32float: `storedDepthOf` the nearest surface, splat or mesh, and 0 where there is none. */
  readonly depth: TextureHandle;
  /** r32uint: one more than the slot of the splat that makes each pixel half opaque, and 0 where there is none. */
  readonly slots: TextureHandle;
  readonly report: Promise<FrameReport>;
}

export interface SplatPick {
  /** Index into the frame's objects. */
  readonly object: number;
  readonly part: PartId;
  readonly viewDepth: number;
}

const drawsMeshes = ({ objects, settings }: FrameRequest): boolean =>
  objects.some(({ model }) => model.meshes.showsAny) || !!settings.environment?.backdrop;

function meshSceneOf(
  { objects, settings: { sections, environment, lights, meshView, finish } }: FrameRequest,
  meshes?: MeshRasteriser,
): MeshScene {
  const withMeshes = objects.filter(({ model }) => model.meshes.showsAny);
  const hasSplats = splatObjectsOf(objects).length > 0;
  const scene = {
    objects: withMeshes.map(({ model, ...placing }) => ({ meshes: model.meshes, ...placing })),
    sections,
    environment,
    lights,
    meshView,
    finish: hasSplats ? { ...finish, ground: false } : finish,
  };
  return { ...scene, layered: hasSplats && !!meshes?.hasSeeThrough(scene) };
}

function featuresOf(request: FrameRequest, meshes?: MeshRasteriser): BlendFeatures & { readonly splats: boolean } {
  const scene = meshSceneOf(request, meshes);
  return {
    splats: splatObjectsOf(request.objects).length > 0,
    meshes: drawsMeshes(request),
    layers: !!scene.layered,
    finished: !!meshes?.isFinished(scene),
    counts: request.settings.tileCounts || request.settings.heatMap !== 'off',
    rings: request.settings.splatView === 'rings',
    cores: splatObjectsOf(request.objects).some(({ splats }) => splats.hasCores),
  };
}

/** Draws views of a scene: meshes, points and lines first, then the splats over them, against their depth. */
export class FrameRenderer {
  readonly #gpu: Gpu;
  /** Its code is fetched for the first frame that has meshes. */
  #meshes: MeshRasteriser | undefined;
  readonly #splats: SplatRasteriser;
  /** By features. One prepared before the latest tuning still draws, until the next `prepare` replaces it. */
  readonly #drawSplats = new Map<string, { draw: DrawSplats; tunings: number }>();
  #tunings = 0;
  #drawHeatMap: DrawHeatMap | undefined;
  #targets: FrameTargets | undefined;
  #last: FrameRequest | undefined;

  constructor(gpu: Gpu, options?: SplatOptions) {
    this.#gpu = gpu;
    this.#splats = new SplatRasteriser(gpu, options);
  }

  /** Compiles what the request needs. It costs next to nothing the second time. */
  async prepare(request: FrameRequest): Promise<void> {
    if (!this.#meshes && drawsMeshes(request)) await this.#loadMeshes();
    const features = featuresOf(request, this.#meshes);
    const key = JSON.stringify(features);
    const [known, tunings] = [this.#drawSplats.get(key), this.#tunings];
    const [draw, drawHeatMap] = await Promise.all([
      known?.tunings === tunings ? known.draw : this.#splats.prepare(features),
      request.settings.heatMap === 'off' ? undefined : prepareHeatMap(this.#gpu),
      features.meshes ? this.#meshes!.prepare(meshSceneOf(request, this.#meshes)) : undefined,
    ]);
    this.#drawSplats.set(key, { draw, tunings });
    this.#drawHeatMap ??= drawHeatMap;
  }

  /** Compiles what a plain frame of splats needs, while they are still being read. */
  async compileForSplats(): Promise<void> {
    await this.#splats.prepare({ splats: true, meshes: false, layers: false, counts: false, rings: false });
  }

  /** The same for a frame of plain meshes, with or without a finish. */
  async compileForMeshes(finished = false): Promise<void> {
    const features = { splats: false, meshes: true, layers: false, finished, counts: false, rings: false };
    await Promise.all([this.#loadMeshes().then((meshes) => meshes.warmUp(finished)), this.#splats.prepare(features)]);
  }

  /** Submits a prepared request and returns at once. */
  draw(request: FrameRequest): Frame {
    return this.#gpu.submit('frame', (recorder) => this.record(recorder, request), { timed: true });
  }

  /** Prepares, then draws until nothing overflows. */
  async drawComplete(request: FrameRequest, signal?: AbortSignal): Promise<Frame> {
    await this.prepare(request);
    for (;;) {
      signal?.throwIfAborted();
      const frame = this.draw(request);
      const { complete } = await frame.report;
      if (!complete) this.#gpu.memory.trim();
      await this.#gpu.memory.settled();
      if (complete) return frame;
    }
  }

  /** As `draw`, within a submission of the caller's. */
  record(recorder: Recorder, request: FrameRequest): Frame {
    const { camera, settings } = request;
    const features = featuresOf(request, this.#meshes);
    const drawSplats = this.#drawSplats.get(JSON.stringify(features))?.draw;
    if (!drawSplats) throw new GpuError('A frame was drawn before it was prepared');
    const targets = this.#targetsFor(camera);
    const { color, depth, slots } = targets;
    const tileCounts = features.counts ? targets.tileCounts : undefined;
    if (tileCounts) recorder.clear(tileCounts);

    recorder.stage('meshes');
    const { background, exposure, heatMap: plane } = settings;
    const backdrop = features.meshes
      ? this.#meshes!.draw(recorder, { ...meshSceneOf(request, this.#meshes), camera, background, exposure })
      : undefined;
    const picture = plane === 'off' ? color : targets.untinted;
    const splats = drawSplats(recorder, {
      ...settings,
      objects: splatObjectsOf(request.objects),
      camera,
      backdrop,
      targets: { color: picture, depth, slots, tileCounts },
    });
    const hottest =
      plane === 'off' ? 0 : this.#drawHeatMap!(recorder, { plane, tileCounts: tileCounts!, picture, tinted: color });

    this.#last = request;
    const report = Promise.all([splats, hottest, recorder.passTimes()]).then(
      ([{ complete, visible, entries }, heatMapMax, passTimes]) => ({
        complete,
        passTimes,
        visibleSplats: visible,
        tileEntries: entries,
        heatMapMax,
      }),
    );
    return { color, depth, slots, report };
  }

  /** The last frame as RGBA bytes. */
  async readPixels(): Promise<Uint8Array<ArrayBuffer>> {
    return new Uint8Array(
      await this.#gpu.submit('read pixels', (recorder) => recorder.readTexture(this.#drawn().color)),
    );
  }

  /** 3 x rows x columns, of the last frame whose settings asked for them. */
  async readTileCounts(): Promise<Int32Array<ArrayBuffer>> {
    return new Int32Array(await this.#gpu.read(this.#drawn().tileCounts));
  }

  /**
   * The splats at a pixel of the last frame, if they are at least half opaque there and in front of the meshes.
   * `shown` is the size that the frame was stretched to.
   */
  async pickSplat(xPx: number, yPx: number, shown?: Size): Promise<SplatPick | undefined> {
    const [request, targets] = [this.#last, this.#targets];
    if (!request || !targets) return undefined;
    const { width, height } = shown ?? targets;
    if (!(xPx >= 0 && yPx >= 0 && xPx < width && yPx < height)) return undefined;
    const [x, y] = [(xPx * targets.width) / width, (yPx * targets.height) / height].map(Math.floor);
    const pixel = { x, y, width: 1, height: 1 };
    const [slotBytes, depthBytes] = await this.#gpu.submit('pick splat', (recorder) =>
      Promise.all([recorder.readTexture(targets.slots, pixel), recorder.readTexture(targets.depth, pixel)]),
    );
    let slot = new Uint32Array(slotBytes)[0] - 1;
    const hit =
      slot < 0 ? undefined : splatObjectsOf(request.objects).find(({ splats }) => (slot -= splats.slotCount) < 0);
    return (
      hit && {
        object: hit.object,
        part: hit.splats.part ?? 0,
        viewDepth: viewDepthOf(request.camera, new Float32Array(depthBytes)[0]),
      }
    );
  }

  /**
   * Times each launch shape on the last frame's splats, off screen, unless this adapter was tuned before. Frames may be
   * drawn meanwhile, but would spoil the timings: abort first, and also before releasing that frame's models.
   */
  async tune(signal?: AbortSignal): Promise<void> {
    const gpu = this.#gpu;
    if (!this.#last || !featuresOf(this.#last).splats) return;
    const request = this.#last;
    const timeWith = async (options: SplatOptions): Promise<number> => {
      const trial = new FrameRenderer(gpu, options);
      try {
        await trial.drawComplete(request, signal);
        const times = await measureMs(gpu, (recorder) => {
          signal?.throwIfAborted();
          // The trial frame was complete, so there is nothing to learn from its repeats.
          trial.record(recorder, request).report.catch(() => undefined);
        });
        // Whatever else the machine does only ever adds time.
        return Math.min(...times);
      } finally {
        trial.release();
      }
    };
    await gpu.tuner.tune(sortShapes(gpu), (sortShape) => timeWith({ sortShape }));
    this.#tunings++;
  }

  /** Frees the targets. The renderer may still be used, and makes new ones. */
  release(): void {
    this.#meshes?.release();
    this.#splats.reset();
    this.#targets?.release();
    this.#targets = undefined;
    this.#last = undefined;
  }

  async #loadMeshes(): Promise<MeshRasteriser> {
    const { MeshRasteriser } = await import('../raster/mesh-rasteriser.ts');
    return (this.#meshes ??= new MeshRasteriser(this.#gpu));
  }

  #targetsFor({ width, height }: Size): FrameTargets {
    if (this.#targets?.width !== width || this.#targets.height !== height) {
      this.#targets?.release();
      this.#targets = new FrameTargets(this.#gpu, width, height);
    }
    return this.#targets;
  }

  #drawn(): FrameTargets {
    if (!this.#targets) throw new GpuError('No frame has been drawn');
    return this.#targets;
  }
}
