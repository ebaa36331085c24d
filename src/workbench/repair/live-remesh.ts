import { releaseMesh } from '../../engine/mesh/gpu-mesh.ts';
import type { Plane } from '../../engine/remesh/cutters.ts';
import { RemeshError, TooLargeError } from '../../engine/remesh/errors.ts';
import { draftOf } from '../../engine/remesh/finish.ts';
import { Passes } from '../../engine/remesh/passes.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { inCoarserVoxels, type PrintedSize, type RemeshRequest } from '../../geometry/meshes/remesh-request.ts';
import type { RemeshSettings } from '../../geometry/meshes/remesh-settings.ts';
import { hasTriangles } from '../../geometry/models/model.ts';
import type { PreparedSource } from '../../ops/remesh/prepare.ts';
import { delay } from '../../runtime/delay.ts';
import type { Engine } from '../../runtime/engine.ts';
import { latestOnly } from '../../runtime/reaction.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { worldFromModel } from '../../scene/transform.ts';
import type { Scope } from '../node-model.ts';
import { perWorkbench, type Workbench } from '../workbench.ts';
import { PreviewPace } from './preview-pace.ts';
import { firstScale, mergedSourceOf, printedSize, sizeOf, stanceOf, type MergedSource } from './remesh-source.ts';
import { modelOfNodes, previewedInPlaceOf } from './remesh.ts';
import { SolidPreview } from './solid-preview.ts';

export interface LiveUpdate {
  readonly request: RemeshRequest;
  /** The half that faces the camera is cut away, so that the wall can be seen. Otherwise the hollow is left out. */
  readonly showsWall?: boolean;
}

export interface LiveStats {
  /** How many solids have been shown. */
  readonly updates: number;
  /** Of the latest. */
  readonly resolution: number;
}

/** What a drag keeps on one device. */
interface OnDevice {
  readonly engine: Engine;
  readonly preview: SolidPreview;
  source?: { readonly prepared: PreparedSource; readonly passes: Passes };
}

/** Of the solid that a preview of splats starts from. A finer one would hold up the start of the drag. */
const SPLAT_RESOLUTION = { least: 128, most: 256 };

/** Solids are started no closer than this, so that the page has time to draw them. */
const LEAST_GAP_MS = 24;

/**
 * Of the solids that an offset or a wall is measured from. It is a power of two, so that dragging the resolution seldom makes them
 * again. A wall starts from a coarser one, whose few triangles are quicker to search.
 */
function earlierResolution({ resolution, offset, hollow = 0 }: RemeshSettings): number {
  const rounded = 2 ** Math.ceil(Math.log2(resolution));
  return !offset && hollow >= 4 && rounded >= 256 ? rounded / 2 : rounded;
}

/** What one drag has learnt of the GPU's speed serves the next. */
const paceOf = perWorkbench(() => new WeakMap<Engine, PreviewPace>());

/**
 * Shows the solid of some nodes while a setting is dragged. It changes nothing in the scene: the caller runs `remeshNode`
 * when the drag ends, and then ends this. Splats and points are made a solid once, which is then reshaped.
 */
export class LiveRemesh {
  readonly #workbench: Workbench;
  readonly #nodes: readonly SceneNode[];
  readonly #scope: Scope;
  readonly #inPlaceOf: readonly NodeId[];
  readonly #onShown: ((stats: LiveStats) => void) | undefined;
  readonly #stopping = new AbortController();
  readonly #updates: ReturnType<typeof latestOnly<LiveUpdate>>;
  #source: { readonly merged: MergedSource; readonly size: PrintedSize } | undefined;
  #onDevice: OnDevice | undefined;
  /** The solids that are being made. */
  readonly #making = new Set<Promise<unknown>>();
  /** The numbers of the last solid that was started and of the last that was shown, and how many have been shown. */
  readonly #counts = { started: 0, latest: 0, shown: 0 };

  /** `result` is an earlier result of these nodes, which the preview stands in for too. */
  constructor(
    workbench: Workbench,
    nodes: readonly SceneNode[],
    scope: Scope,
    result?: NodeId,
    onShown?: (stats: LiveStats) => void,
  ) {
    this.#workbench = workbench;
    this.#nodes = nodes;
    this.#inPlaceOf = previewedInPlaceOf(nodes, scope, result);
    this.#scope = scope;
    this.#onShown = onShown;
    this.#updates = latestOnly(workbench.jobs, (update: LiveUpdate) => this.#draw(update));
  }

  /** Of the updates that come while the GPU is busy, only the latest is shown. */
  update(update: LiveUpdate): void {
    this.#updates.send(update);
  }

  /** Makes no more solids, and leaves the latest in view. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#updates.caughtUp();
    await Promise.allSettled(this.#making);
    this.#onDevice?.source?.passes.release();
    this.#onDevice?.engine.gpu.memory.trim();
    if (this.#onDevice) this.#onDevice.source = undefined;
  }

  async end(): Promise<void> {
    this.#onDevice?.preview.end();
    await this.stop();
    this.#onDevice?.preview.end();
  }

  async #draw(update: LiveUpdate): Promise<void> {
    const { signal } = this.#stopping;
    const engine = await this.#workbench.runtime.engine();
    if (signal.aborted) return;
    if (this.#onDevice?.engine !== engine)
      this.#onDevice = { engine, preview: new SolidPreview(engine, this.#inPlaceOf) };
    const paces = paceOf(this.#workbench);
    const pace = paces.get(engine) ?? new PreviewPace(engine.gpu.adapter.software);
    paces.set(engine, pace);
    const onDevice = this.#onDevice;
    const leniently = async (work: Promise<void>): Promise<void> => {
      try {
        await engine.unlessLost(work);
      } catch (error) {
        if (error instanceof TooLargeError) pace.refuse(update.request.resolution);
        // A drag may pass through settings that leave nothing. The run at its end says so, if it stops there.
        else if (!signal.aborted && !(error instanceof RemeshError || error instanceof RangeError)) throw error;
      }
    };
    const start = async (): Promise<void> => {
      const make = await this.#plan(onDevice, pace, update);
      const making = this.#workbench.jobs.alertOnFailure(leniently(make())).finally(() => this.#making.delete(making));
      this.#making.add(making);
    };
    const gap = delay(LEAST_GAP_MS);
    await leniently(start());
    // Making a solid is mostly waiting for counts from the GPU, so the next starts meanwhile.
    await gap;
    while (this.#making.size >= pace.atOnce) await Promise.race(this.#making);
  }

  /** Does what must not overlap other solids, and gives the function that does the rest. */
  async #plan(onDevice: OnDevice, pace: PreviewPace, { request, showsWall }: LiveUpdate): Promise<() => Promise<void>> {
    const [workbench, { signal }] = [this.#workbench, this.#stopping];
    const stance = stanceOf(workbench, this.#nodes[0]);
    if (!this.#source) {
      const model = await modelOfNodes(workbench, this.#nodes, undefined, this.#scope);
      const fineness = Math.min(
        pace.resolutionFor(SPLAT_RESOLUTION.most),
        Math.max(request.resolution, SPLAT_RESOLUTION.least),
      );
      const merged = hasTriangles(model)
        ? mergedSourceOf(workbench, model).near(request.resolution)
        : await (await import('./reconstruct.ts')).plainSolidOf(onDevice.engine.gpu, model, fineness, signal);
      this.#source = { merged, size: sizeOf(merged.mesh, merged.box, stance.up) };
    }
    const { merged, size } = this.#source;
    const printed = printedSize(size, firstScale(request, stance, size.longestSide));
    const shape = showsWall ? request : { ...request, hollow: undefined, drain: undefined };
    const settings = inCoarserVoxels(shape, printed, pace.resolutionFor(request.resolution));
    const earlier = inCoarserVoxels(shape, printed, earlierResolution(settings));
    const prepared = await merged.prepared(inCoarserVoxels(request, printed, request.resolution), signal);
    if (onDevice.source?.prepared !== prepared || !onDevice.source.passes.isReadyFor(earlier))
      await Promise.allSettled(this.#making);
    if (onDevice.source?.prepared !== prepared) {
      onDevice.source?.passes.release();
      onDevice.source = undefined;
      onDevice.source = { prepared, passes: new Passes(onDevice.engine.gpu, { ...prepared, up: stance.up }) };
    }

    const { passes } = onDevice.source;
    const { pass } = await passes.shape(earlier, () => ({ signal }));
    const finer = settings.resolution / earlier.resolution;
    const levels = pass.levels?.map((level) => ({ ...level, distance: finer * level.distance, isRough: true }));
    const control = { signal, repeats: true, isQuick: pace.isQuick(settings.resolution) };
    const startMs = performance.now();
    const cutaway = settings.hollow ? this.#cutaway(merged) : undefined;
    const counts = this.#counts;
    const number = ++counts.started;
    return async () => {
      const mesh = await passes.contour(settings, { ...pass, levels, cutaway }, control, draftOf);
      pace.record(settings.resolution, (performance.now() - startMs) / pace.atOnce);
      if (number < counts.latest) return releaseMesh(mesh);
      counts.latest = number;
      await onDevice.preview.show(mesh, merged.origin).finally(() => releaseMesh(mesh));
      this.#onShown?.({ updates: ++counts.shown, resolution: settings.resolution });
    };
  }

  /** The plane through the source's middle that keeps the half away from the camera. */
  #cutaway({ box, origin }: MergedSource): Plane {
    const { scene, session } = this.#workbench;
    const place = scene.nodes.find(({ id }) => id === this.#inPlaceOf[0]) ?? this.#nodes[0];
    const eye = mat4.transformPoint(mat4.invert(worldFromModel(place)), session.getState().camera.position);
    const up = vec3.normalize(vec3.subtract(vec3.add(bounds.center(box), origin), eye));
    return { up, level: vec3.dot(up, bounds.center(box)) };
  }
}
