/** Runs the health checks. `docs/internals/health.md` describes the methods. */
import { measureFaces } from '../../geometry/health/faces.ts';
import { FLAG, KIND, type Bodies, type Findings } from '../../geometry/health/findings.ts';
import { findFlipped } from '../../geometry/health/orientation.ts';
import { cutLargeFaces, judgeWalls, packProbes } from '../../geometry/health/thin-walls.ts';
import { nextCorner } from '../../geometry/meshes/topology.ts';
import { inSpans } from '../../geometry/work/in-spans.ts';
import { releasePages } from '../bvh/page.ts';
import { allStopped } from '../gpu/all-stopped.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import { releaseMesh, uploadMesh } from '../mesh/gpu-mesh.ts';
import { withWorkspace } from '../mesh/work.ts';
import type { Workspace } from '../remesh/workspace.ts';
import { buildTrees, Searches, warmSearches } from './searches.ts';
import { prepareTopology, type FoundTopology } from './topology.ts';

export interface InspectOptions extends WorkControl {
  /** Walls below it are thin. */
  readonly thickness: number;
  /** As in `BvhOptions`. */
  readonly pageBytes?: number;
}

const CORNER_FLAGS = ['open', 'crowded', 'odd', 'pinched'] as const;
const NO_EDGE = 0xffffffff;

async function flaggedCorners(flags: Uint32Array, signal?: AbortSignal): Promise<Findings['corners']> {
  const corners = { open: [], crowded: [], odd: [], pinched: [] } as Record<(typeof CORNER_FLAGS)[number], number[]>;
  await inSpans(flags.length, signal, (first, end) => {
    for (let face = first; face < end; face++) {
      if (flags[face] % FLAG.endsPatch === 0) continue;
      for (const name of CORNER_FLAGS)
        for (let i = 0; i < 3; i++) if (flags[face] & (FLAG[name] << i)) corners[name].push(3 * face + i);
    }
  });
  return corners;
}

async function facesWith(bytes: Uint8Array, bit: number, signal?: AbortSignal): Promise<number[]> {
  const faces: number[] = [];
  await inSpans(bytes.length, signal, (first, end) => {
    for (let face = first; face < end; face++) if (bytes[face] & bit) faces.push(face);
  });
  return faces;
}

/** A corner of each edge that has just one of these faces. */
async function outlineOf(faces: readonly number[], leaders: Uint32Array, signal?: AbortSignal): Promise<number[]> {
  const [sides, outline] = [new Uint8ClampedArray(faces.length && leaders.length), [] as number[]];
  const forEachEdge = (visit: (leader: number, corner: number) => unknown): Promise<void> =>
    inSpans(3 * faces.length, signal, (first, end) => {
      for (let at = first; at < end; at++) {
        const corner = 3 * faces[Math.floor(at / 3)] + (at % 3);
        if (leaders[corner] !== NO_EDGE) visit(leaders[corner], corner);
      }
    });
  await forEachEdge((leader) => sides[leader]++);
  await forEachEdge((leader, corner) => sides[leader] === 1 && outline.push(corner));
  return outline;
}

/** Lists what the flags and kinds hold, and reads back what only a mesh with faults needs. */
async function listFaults(
  space: Workspace,
  { flags, welded, leaders }: FoundTopology,
  kinds: Uint8Array,
  isIntersecting: Uint8Array,
  signal?: AbortSignal,
): Promise<Pick<Findings, 'corners' | 'oddEdges' | 'faces' | 'outlines'>> {
  const corners = await flaggedCorners(flags, signal);
  const faces = {
    flipped: await facesWith(kinds, KIND.flipped, signal),
    intersecting: await facesWith(isIntersecting, 1, signal),
    degenerate: await facesWith(kinds, KIND.degenerate, signal),
  };
  const byCorner = async (buffer: FoundTopology['welded'], isNeeded: boolean): Promise<Uint32Array> =>
    new Uint32Array(isNeeded ? await space.read(buffer, 12 * flags.length) : new ArrayBuffer(0));

  const vertices = await byCorner(welded, corners.odd.length > 0);
  const oddEdges = new Uint32Array(3 * corners.odd.length);
  await inSpans(corners.odd.length, signal, (first, end) => {
    for (let edge = first; edge < end; edge++) {
      const corner = corners.odd[edge];
      oddEdges[3 * edge] = vertices[corner];
      oddEdges[3 * edge + 1] = vertices[nextCorner(corner)];
      oddEdges[3 * edge + 2] = Number((flags[Math.floor(corner / 3)] & (FLAG.alone << (corner % 3))) !== 0);
    }
  });
  const edges = await byCorner(leaders, faces.flipped.length + faces.intersecting.length > 0);
  const outlines = {
    flipped: await outlineOf(faces.flipped, edges, signal),
    intersecting: await outlineOf(faces.intersecting, edges, signal),
  };
  return { corners, oddEdges, faces, outlines };
}

/** Starts compiling what `inspectBodies` will need. A failure is reported by that call. */
export function warmInspection(gpu: Gpu): void {
  warmSearches(gpu);
  prepareTopology(gpu).catch(() => undefined);
}

/** Nothing stays allocated. */
export function inspectBodies(gpu: Gpu, bodies: Bodies, options: InspectOptions): Promise<Findings> {
  const { thickness, pageBytes, signal = new AbortController().signal } = options;
  const held = new HandleGroup();
  const inspect = async (space: Workspace): Promise<Findings> => {
    warmInspection(gpu);
    const mesh = await uploadMesh(gpu, bodies, bodies.bounds);
    held.add({ release: () => releaseMesh(mesh) });
    const finding = prepareTopology(gpu).then((find) => find(space, mesh, bodies));
    const building = buildTrees(gpu, mesh, signal, pageBytes).then((pages) => {
      held.add({ release: () => releasePages(pages) });
      return pages;
    });
    const measuring = measureFaces(bodies, signal);
    const cutting = measuring.then((measures) => cutLargeFaces(bodies, measures, signal));
    await allStopped<unknown>([finding, building, cutting]);

    const [topology, pages, measures, pieces] = await Promise.all([finding, building, measuring, cutting]);
    const searches = new Searches(space, mesh, bodies, pages, measures.kinds);
    const crossing = searches.findIntersecting(signal);
    const orienting = findFlipped(bodies, topology, measures, (faces) => searches.listHits(faces), signal);
    await allStopped<unknown>([crossing, orienting]);

    const [isIntersecting, volume] = await Promise.all([crossing, orienting]);
    const farSides = await searches.findFarSides(packProbes(bodies, pieces), thickness);
    const thin = await judgeWalls(bodies, measures, { pieces, farSides, isIntersecting, thickness }, signal);
    const faults = await listFaults(space, topology, measures.kinds, isIntersecting, signal);
    return { ...faults, parts: topology.parts, area: measures.area, volume, thin };
  };
  // Two searches may run at once, and each reports from where it started.
  let done = 0;
  const onProgress = (share: number): void => options.onProgress?.((done = Math.max(done, share)));
  return withWorkspace(gpu, bodies.indices.length / 3, { signal, onProgress }, inspect).finally(() => held.release());
}
