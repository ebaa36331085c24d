import type { Bounds } from '../../geometry/maths/bounds.ts';
import { triangulate, type QuadMesh } from '../../geometry/meshes/quad-mesh.ts';
import { findParts, keepParts } from '../../geometry/meshes/quad-parts.ts';
import type { RemeshSettings } from '../../geometry/meshes/remesh-settings.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { contour } from './contour.ts';
import { flattenOnto, planeAt } from './cutters.ts';
import { placeDrains } from './drains.ts';
import { survey, type Pass, type RemeshSource } from './survey.ts';
import { Workspace } from './workspace.ts';

export interface Remeshed {
  /** Closed and manifold by its indices. */
  readonly mesh: QuadMesh;
  /** In the source's units. */
  readonly voxelSize: number;
  /** Of the last pass. */
  readonly slabs: number;
  /** How many holes let a hollow result drain. */
  readonly drains: number;
  readonly warnings: readonly string[];
}

/** A checked source, and what to make of it. */
export interface Order {
  readonly source: RemeshSource;
  /** Of the source. It fixes the grid for every pass. */
  readonly box: Bounds;
  readonly settings: RemeshSettings;
}

/** In voxels: how far above the plane the fit may leave a vertex of the cut's rim. */
const RIM_SLACK = 0.05;

/** The passes that make the outer surface. An offset starts from the finished solid, so inner walls play no part in it. */
function outerPasses({ source: { positions, up = [0, 1, 0] }, settings: { offset, cut } }: Order): Pass[] {
  const plane = cut ? planeAt(positions, up, cut) : undefined;
  if (!offset) return [{ plane }];
  return [{}, { plane, reshaping: { kind: offset > 0 ? 'grow' : 'shrink', distance: Math.abs(offset) } }];
}

/** Contours once for each step that the settings ask for. With a `TooLargeError` or without, it leaves nothing allocated. */
export async function runPasses(gpu: Gpu, order: Order, { signal, onProgress }: WorkControl): Promise<Remeshed> {
  const { source, box, settings } = order;
  const { hollow, drain } = settings;
  const [first, ...others] = outerPasses(order);
  const count = 1 + others.length + (hollow ? 1 : 0) + (drain ? 1 : 0);
  let done = 0;
  const run = async (from: RemeshSource, pass: Pass): Promise<Remeshed> => {
    const before = done++;
    const work = new Workspace(gpu, { signal, onProgress: (fraction) => onProgress?.((before + fraction) / count) });
    try {
      const plan = await survey(work, from, box, settings, pass);
      const [mesh, { voxelSize }] = [await contour(work, plan), plan.grid];
      if (pass.plane) flattenOnto(mesh.positions, pass.plane, RIM_SLACK * voxelSize);
      return { mesh, voxelSize, slabs: plan.slabs.length, drains: pass.drains?.length ?? 0, warnings: [] };
    } finally {
      work.release();
    }
  };

  let outer = await run(source, first);
  for (const pass of others) outer = await run(triangulate(outer.mesh), pass);
  if (!hollow) return outer;

  const { voxelSize } = outer;
  const unchanged = { ...outer, warnings: ['found no room for a cavity inside walls that thick'] };
  const solid = triangulate(outer.mesh);
  const reshaping = { kind: 'hollow', distance: hollow } as const;
  const sealed = await run(solid, { reshaping });
  if (!drain) return findParts(sealed.mesh).parts.some(({ volume }) => volume < 0) ? sealed : unchanged;

  const drains = placeDrains(sealed.mesh, { up: source.up ?? [0, 1, 0], width: drain * voxelSize, voxelSize });
  if (drains.length === 0) return unchanged;
  const drained = await run(solid, { reshaping, drains });
  // A cavity that got no hole would trap what it is printed in, so it is filled.
  const found = findParts(drained.mesh);
  const open = found.parts.map(({ volume }) => volume > 0);
  return { ...drained, mesh: keepParts(drained.mesh, found, open) };
}

/** Throws what `runPasses` would. A single pass needs only its survey for that. */
export async function tryPasses(gpu: Gpu, order: Order, signal?: AbortSignal): Promise<void> {
  const { source, box, settings } = order;
  if (settings.offset || settings.hollow) return runPasses(gpu, order, { signal }).then(() => {});
  const work = new Workspace(gpu, { signal });
  await survey(work, source, box, settings, outerPasses(order)[0]).finally(() => work.release());
}
