import { heightRange } from '../../geometry/maths/bounds.ts';
import { IDENTITY } from '../../geometry/maths/mat4.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { RemeshSettings } from '../../geometry/meshes/remesh-settings.ts';
import { ELEMENT_BYTES } from '../bvh/parts.ts';
import { SceneBvh } from '../bvh/scene-bvh.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import { geometryOf, releaseMesh, type GpuMesh } from '../mesh/gpu-mesh.ts';
import { contour, type Contour } from './contour.ts';
import type { Plane } from './cutters.ts';
import { TooLargeError } from './errors.ts';
import { draftOf, sheetsOf } from './finish.ts';
import type { Level, MeasuredSolid } from './level.ts';
import { uploadSource, type GpuSource, type RemeshSource } from './source.ts';
import { survey, visitedThickness, type Pass, type Survey } from './survey.ts';
import { BINDING_LIMIT, Workspace, type WorkspaceControl } from './workspace.ts';

/** A solid that a later pass measures from. */
interface Earlier {
  /** Undefined if it was to hold the sheets, and there are none. */
  readonly solid?: MeasuredSolid;
  readonly thickenedShare: number;
}

/** The settings that are measured from an earlier solid. */
const USES = ['thickness', 'offset', 'hollow'] as const;
type Use = (typeof USES)[number];

const keyOf = (use: Use, { mode, resolution, thickness, gap, offset, cut }: RemeshSettings): string =>
  JSON.stringify([mode, resolution, gap, use !== 'thickness' && thickness, use === 'hollow' && [offset, cut]]);

/** In voxels: how far a level must take each side of a wall. */
const growthOf = ({ thickness }: RemeshSettings): number => (thickness - visitedThickness(thickness)) / 2;

const isInUse = (use: Use, settings: RemeshSettings): boolean =>
  Boolean(use === 'thickness' ? growthOf(settings) : settings[use]);

/** Each pass of a run gets one of these in turn. */
export type NextControl = () => WorkControl;

export function controlsFor({ signal, onProgress }: WorkControl, passes: number): NextControl {
  let started = 0;
  return () => {
    const before = Math.min(started++, passes - 1);
    return { signal, onProgress: (fraction) => onProgress?.((before + fraction) / passes) };
  };
}

export async function bvhOver(gpu: Gpu, mesh: GpuMesh): Promise<SceneBvh> {
  const bvh = new SceneBvh(gpu);
  await bvh.update([{ geometry: geometryOf(mesh), worldFromGeometry: IDENTITY, object: 0 }]);
  return bvh;
}

/**
 * Contours one source again and again. A thick wall, an offset and a hollow are measured from the solid of an earlier pass, so that
 * inner walls play no part in them. Those solids are kept until the settings that made them change.
 * Passes may overlap, but a call of `shape` that builds a solid may overlap nothing.
 */
export class Passes {
  readonly source: GpuSource;
  readonly up: Vec3;
  readonly #gpu: Gpu;
  readonly #held: Workspace;
  readonly #positions: Float32Array;
  /** Each with the settings that made it. */
  readonly #earlier = new Map<Use, Earlier & { readonly key: string }>();
  #heights: [low: number, high: number] | undefined;

  constructor(gpu: Gpu, source: RemeshSource) {
    this.#gpu = gpu;
    this.#held = new Workspace(gpu);
    this.#positions = source.positions;
    this.up = source.up ?? [0, 1, 0];
    try {
      this.source = uploadSource(this.#held, source);
    } catch (error) {
      this.#held.release();
      throw error;
    }
  }

  /** Surveys, and hands the plan to `task`. With an error or without, it leaves allocated only what `task` retains. */
  async survey<Result>(
    settings: RemeshSettings,
    pass: Pass,
    control: WorkspaceControl,
    task: (work: Workspace, plan: Survey) => Promise<Result>,
  ): Promise<Result> {
    const work = new Workspace(this.#gpu, control);
    try {
      return await task(work, await survey(work, this.source, settings, pass));
    } finally {
      work.release();
    }
  }

  /** As `survey`, but it goes on to the quads. */
  contour<Result>(
    settings: RemeshSettings,
    pass: Pass,
    control: WorkspaceControl,
    task: (work: Workspace, quads: Contour, plan: Survey) => Promise<Result>,
  ): Promise<Result> {
    return this.survey(settings, pass, control, async (work, plan) => task(work, await contour(work, plan), plan));
  }

  /** The pass that gives the shape asked for, without drain holes. `thickenedShare` is known if an earlier pass was needed. */
  async shape(settings: RemeshSettings, next: NextControl): Promise<{ pass: Pass; thickenedShare?: number }> {
    const { mode, offset = 0, hollow = 0, cut } = settings;
    const basePlane = cut ? this.#planeAt(cut) : undefined;
    const levels: Level[] = [];
    let thickenedShare: number | undefined;
    const steps = [
      ['thickness', mode === 'shell' ? 'shell' : 'sheets', growthOf(settings)],
      ['offset', offset > 0 ? 'grow' : 'shrink', Math.abs(offset)],
      ['hollow', 'hollow', hollow],
    ] as const;
    for (const [use, kind, distance] of steps.filter(([each]) => isInUse(each, settings))) {
      const before = { levels: [...levels], ...(use === 'hollow' && { basePlane }) };
      const { solid, thickenedShare: share } = await this.#solidFor(use, settings, before, next);
      if (solid) levels.push({ kind, distance, solid });
      thickenedShare ??= share;
    }
    return { pass: { basePlane, levels }, thickenedShare };
  }

  /** Whether `shape` would build no solid, and so leave alone those that other passes are reading. */
  isReadyFor(settings: RemeshSettings): boolean {
    return USES.every((use) => !isInUse(use, settings) || this.#earlier.get(use)?.key === keyOf(use, settings));
  }

  release(): void {
    for (const use of this.#earlier.keys()) this.#forget(use);
    this.#held.release();
  }

  /** The plane at a share of the way from the lowest vertex to the highest. */
  #planeAt(share: number): Plane {
    const [low, high] = (this.#heights ??= heightRange(this.#positions, this.up));
    return { up: this.up, level: low + share * (high - low) };
  }

  async #solidFor(use: Use, settings: RemeshSettings, pass: Pass, next: NextControl): Promise<Earlier> {
    const key = keyOf(use, settings);
    const known = this.#earlier.get(use);
    if (known?.key === key) return known;
    this.#forget(use);
    const { mesh, thickenedShare } = await this.contour(settings, pass, next(), async (work, quads, { cells }) => ({
      mesh: await (use === 'thickness' && settings.mode === 'solid' ? sheetsOf : draftOf)(work, quads),
      thickenedShare: cells.thickenedShare,
    }));
    try {
      const excess = (ELEMENT_BYTES * mesh.triangleCount) / this.#gpu.memory.maxBindingSize;
      if (excess > 1) throw new TooLargeError(BINDING_LIMIT, excess);
      const solid = mesh.triangleCount > 0 ? { mesh, bvh: await bvhOver(this.#gpu, mesh) } : undefined;
      if (!solid) releaseMesh(mesh);
      this.#earlier.set(use, { key, solid, thickenedShare });
      return { solid, thickenedShare };
    } catch (error) {
      releaseMesh(mesh);
      throw error;
    }
  }

  #forget(use: Use): void {
    const solid = this.#earlier.get(use)?.solid;
    this.#earlier.delete(use);
    solid?.bvh.release();
    if (solid) releaseMesh(solid.mesh);
  }
}
