/** What a remesh starts from: the objects' triangles, where they stand, and how large they would print. */
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { mergeTriangles } from '../../geometry/meshes/merge-triangles.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { millimetresIn, type PrintedSize, type RemeshRequest } from '../../geometry/meshes/remesh-request.ts';
import { DEFAULT_REMESH_SETTINGS, type RemeshSettings } from '../../geometry/meshes/remesh-settings.ts';
import type { Model } from '../../geometry/models/model.ts';
import type { ModelInfo } from '../../ops/info.ts';
import type { PreparedSource } from '../../ops/remesh/prepare.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import type { SceneNode } from '../../scene/document.ts';
import { MILLIMETRES_IN } from '../../scene/schema/unit.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { perWorkbench, type Workbench } from '../workbench.ts';

/** How the first of the objects stands in the scene. */
export interface Stance {
  /** The normal, in its file, of the planes that are level in the scene. */
  readonly up: Vec3;
  /** How long a unit of its file would print, unless a size is asked for. */
  readonly millimetresPerUnit: number;
}

export function stanceOf({ scene }: Workbench, node: SceneNode): Stance {
  const matrix = worldFromModel(node);
  return {
    up: vec3.normalize([matrix[1], matrix[5], matrix[9]]),
    millimetresPerUnit: MILLIMETRES_IN[scene.unit ?? 'mm'] * Math.cbrt(Math.abs(mat4.determinant(matrix))),
  };
}

/** The scale at which the result should come out at the size asked for. A cut or a dropped piece can still change it. */
export function firstScale(request: RemeshRequest, stance: Stance, longestSide: number): number {
  if (request.size === undefined) return stance.millimetresPerUnit;
  const grown = 2 * (millimetresIn(request.offset) ?? 0);
  if (grown >= request.size)
    throw new RangeError(`an offset of ${grown / 2} mm does not fit a size of ${request.size} mm`);
  return (request.size - grown) / longestSide;
}

export const printedSize = ({ longestSide, height }: PrintedSize, millimetresPerUnit: number): PrintedSize => ({
  longestSide: longestSide * millimetresPerUnit,
  height: height * millimetresPerUnit,
});

/** Beyond this many voxels from its zero, single precision is too coarse to keep a result's faces apart. */
const FURTHEST_VOXELS = 2 ** 16;

/** A model's triangles as one mesh, with what workers have found out about it. Each answer is worked out once. */
export class MergedSource {
  readonly mesh: TriangleMesh;
  /** What the positions are stored relative to. */
  readonly origin: Vec3;
  readonly box: bounds.Bounds;
  #prepared: { readonly key: string; readonly source: PreparedSource } | undefined;
  #info: ModelInfo | undefined;
  #ahead: Promise<unknown> | undefined;

  constructor(mesh: TriangleMesh, origin: Vec3) {
    this.mesh = mesh;
    this.origin = origin;
    this.box = bounds.ofPositions(mesh.positions);
  }

  /** Itself, or if it lies too far out for a grid this fine, a copy that is stored around its own middle. */
  near(resolution: number): MergedSource {
    const { box, mesh } = this;
    const furthest = Math.max(...[...box.min, ...box.max].map(Math.abs));
    if (!(furthest * resolution > FURTHEST_VOXELS * bounds.longestSide(box))) return this;
    const middle = vec3.at(bounds.center(box).map(Math.fround), 0);
    const positions = mesh.positions.map((value, i) => value - middle[i % 3]);
    return new MergedSource({ ...mesh, positions }, vec3.add(this.origin, middle));
  }

  /** Starts on what a remesh with the default settings will ask for. A failure shows when it does. */
  prepareAhead(): void {
    this.#ahead ??= this.#prepare(DEFAULT_REMESH_SETTINGS).catch(() => undefined);
  }

  async prepared(settings: RemeshSettings, signal?: AbortSignal): Promise<PreparedSource> {
    await this.#ahead;
    return this.#prepare(settings, signal);
  }

  async #prepare({ mode, gap, resolution }: RemeshSettings, signal?: AbortSignal): Promise<PreparedSource> {
    const key = JSON.stringify([mode, gap && (gap / resolution).toPrecision(6)]);
    if (this.#prepared?.key === key) return this.#prepared.source;
    const task = { mesh: this.mesh, settings: { mode, gap, resolution } };
    const source = await runInWorker('remeshSource', task, { signal });
    this.#prepared = { key, source };
    return source;
  }

  async info(signal?: AbortSignal): Promise<ModelInfo> {
    return (this.#info ??= await runInWorker('describeMesh', { mesh: this.mesh, origin: this.origin }, { signal }));
  }
}

/** Only the latest is kept, and only as long as its model is. */
const latest = perWorkbench(() => ({ sources: new WeakMap<Model, MergedSource>() }));

export function mergedSourceOf(workbench: Workbench, model: Model): MergedSource {
  const known = latest(workbench).sources.get(model);
  if (known) return known;
  const { mesh, origin } = mergeTriangles(model);
  const source = new MergedSource(mesh, origin);
  latest(workbench).sources = new WeakMap([[model, source]]);
  return source;
}

/** The same settings, with their points relative to `origin`. */
export function relativeTo(settings: RemeshSettings, origin: Vec3): RemeshSettings {
  const moved = (points?: readonly Vec3[]): Vec3[] | undefined => points?.map((point) => vec3.subtract(point, origin));
  return { ...settings, drop: moved(settings.drop), drainAt: moved(settings.drainAt) };
}

/** In its own units. */
export function sizeOf({ positions }: Pick<TriangleMesh, 'positions'>, box: bounds.Bounds, up: Vec3): PrintedSize {
  const [low, high] = bounds.heightRange(positions, up);
  return { longestSide: bounds.longestSide(box), height: high - low };
}
