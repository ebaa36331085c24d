/** Simplifies by rounds of parallel edge collapses. `docs/internals/simplify.md` describes the method. */
import { gather } from '../../geometry/maths/arrays.ts';
import type { KeptFaces, Pieces } from '../../geometry/meshes/pieces.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import { PacedUploads } from '../gpu/paced-uploads.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import { releaseMesh, retainMesh, uploadMesh, type GpuMesh } from '../mesh/gpu-mesh.ts';
import { prepareWeld, uploadRanges } from '../mesh/weld.ts';
import { withWorkspace } from '../mesh/work.ts';
import type { Workspace } from '../remesh/workspace.ts';
import { Decimation, type Rules, type Wedges } from './decimation.ts';
import { simplifyKernels, type SimplifyKernels } from './kernels.ts';

/** With both, it stops at whichever comes first. */
export interface SimplifyGoal {
  /** The most triangles that the result may have. */
  readonly faces?: number;
  /** How far the result may lie from the input, in its units. */
  readonly maxError?: number;
}

/** A sweep costs a wait for the GPU. This many rounds about halve a mesh. */
const ROUNDS_PER_SWEEP = 4;
/** Of the count. The last few collapses would otherwise take a round each. */
const SPARE_SHARE = 0.002;
/** Under an error bound, it ends when the rounds between two sweeps remove less than this share of the faces. */
const LEAST_GAIN = 0.01;
const FEWEST_FACES = 4;

async function decimate(
  space: Workspace,
  kernels: SimplifyKernels,
  mesh: GpuMesh,
  rules: Rules,
  onProgress: WorkControl['onProgress'],
): Promise<Decimation['faces']> {
  const { wantedFaces, maxError } = rules;
  const decimation = new Decimation(space, kernels, mesh, rules);
  const { faces: given } = await decimation.start();
  let [faces, facesWhenFresh] = [given, given];
  let [spareFaces, isAfresh] = [Math.floor(SPARE_SHARE * wantedFaces), true];
  while (faces > wantedFaces) {
    for (let round = 0; round < ROUNDS_PER_SWEEP; round++) decimation.round(spareFaces, isAfresh && round === 0);
    const { faces: left, hasOffers } = await decimation.sweep();
    const gain = 1 - left / faces;
    faces = left;
    onProgress?.(Math.min(1, (given - faces) / (given - wantedFaces)));
    if (maxError > 0 && gain < LEAST_GAIN) break;
    // The few cheapest offers have all been refused, so more must stand.
    if (gain === 0) spareFaces = Math.min(given, 2 * spareFaces + 2);
    // What was refused may have become possible since.
    isAfresh = !hasOffers;
    if (isAfresh && faces === facesWhenFresh) break;
    if (isAfresh) facesWhenFresh = faces;
  }
  return decimation.faces;
}

/** Starts compiling what a simplification will need. A failure is reported by the call that needs the kernel. */
export function warmSimplify(gpu: Gpu, { maxError = 0 }: SimplifyGoal, hasWedges = false): void {
  simplifyKernels(gpu, { hasWedges, hasBound: maxError > 0 }).catch(() => undefined);
}

/**
 * A welded mesh with fewer triangles, or with the fewest that can be had. Vertices are dropped and never moved. It stays
 * manifold, keeps its handles, and gains no flat or crossing face. For a count alone, parts that are smaller than the error
 * elsewhere are dropped. The input is left as it is, and the caller must release the result.
 */
export async function simplifySolid(
  gpu: Gpu,
  mesh: GpuMesh,
  { faces = 0, maxError = 0 }: SimplifyGoal,
  { signal, onProgress }: WorkControl = {},
): Promise<GpuMesh> {
  const rules = { wantedFaces: Math.max(FEWEST_FACES, faces), maxError, keepsTangles: false };
  if (mesh.triangleCount <= rules.wantedFaces) return retainMesh(mesh);
  const kernels = await simplifyKernels(gpu, { hasWedges: false, hasBound: maxError > 0 });
  return withWorkspace(gpu, mesh.triangleCount, { signal }, async (space) => {
    const left = await decimate(space, kernels, mesh, rules, onProgress);
    const { origins: _, ...packed } = await kernels.pack(space, { ...mesh, ...left });
    return retainMesh(packed);
  });
}

/**
 * As `simplifySolid` under an error bound, for a mesh with a colour at each vertex. Only regions of one shade are simplified.
 * `origins` gives each vertex's number in the input.
 */
export async function simplifyPainted(
  gpu: Gpu,
  mesh: GpuMesh,
  { maxError, colors }: { maxError: number; colors: ArrayBufferView<ArrayBuffer> },
  { signal, onProgress }: WorkControl = {},
): Promise<{ mesh: GpuMesh; origins: Uint32Array<ArrayBuffer> }> {
  const [kernels, kernel] = await Promise.all([
    simplifyKernels(gpu, { hasWedges: false, hasBound: true }),
    gpu.kernels.compute({ name: 'simplify/colors' }),
  ]);
  return withWorkspace(gpu, mesh.triangleCount, { signal }, async (space) => {
    const painting = { kernel, vertexColors: space.upload('vertex colours', colors) };
    const rules = { wantedFaces: FEWEST_FACES, maxError, keepsTangles: false, painting };
    const left = await decimate(space, kernels, mesh, rules, onProgress);
    const { origins, ...packed } = await kernels.pack(space, { ...mesh, ...left });
    return { origins: new Uint32Array(await space.read(origins, 4 * packed.vertexCount)), mesh: retainMesh(packed) };
  });
}

async function uploadWedges(space: Workspace, held: HandleGroup, pieces: Pieces, mesh: GpuMesh): Promise<Wedges> {
  const uploads = new PacedUploads(space.gpu);
  const attributeRows = held.add(uploads.add({ label: 'attributes', owner: 'remesh' }, pieces.rows));
  await uploads.finish();
  return {
    indices: mesh.indices,
    attributeRows,
    rowWidth: pieces.rowWidth,
    seamWidth: pieces.seamWidth,
    rangeStarts: uploadRanges(space, pieces.starts),
    pieceCopies: space.upload('copies', Uint32Array.from(pieces.copies)),
  };
}

/**
 * As `simplifySolid`, for any triangles, and with `faces` counted as placed. Open borders and the borders between pieces
 * stay as they are, and seams stay seams. A mesh that is no solid, or that crosses itself, may gain crossing faces.
 */
export async function simplifyPieces(
  gpu: Gpu,
  pieces: Pieces,
  faces: number,
  { signal, onProgress }: WorkControl = {},
): Promise<KeptFaces> {
  const hasWedges = pieces.rowWidth > 0 || pieces.copies.length > 1;
  const compiling = Promise.all([simplifyKernels(gpu, { hasWedges, hasBound: false }), prepareWeld(gpu)]);
  compiling.catch(() => undefined);
  const held = new HandleGroup();
  const run = async (space: Workspace): Promise<KeptFaces> => {
    const given = await uploadMesh(gpu, pieces, pieces.bounds);
    held.add({ release: () => releaseMesh(given) });
    const wedges = hasWedges ? await uploadWedges(space, held, pieces, given) : undefined;
    const [kernels, weld] = await compiling;
    const welded = await kernels.pack(space, weld(space, given));
    const wantedFaces = wedges ? faces : Math.max(FEWEST_FACES, Math.floor(faces / pieces.copies[0]));
    const left = await decimate(
      space,
      kernels,
      welded,
      { wantedFaces, maxError: 0, keepsTangles: true, wedges },
      onProgress,
    );
    const result = await kernels.pack(space, { ...(wedges ? given : welded), ...left });
    const [indices, origins, firsts] = (
      await Promise.all([
        space.read(result.indices, 12 * result.triangleCount),
        space.read(result.origins, 4 * result.vertexCount),
        space.read(welded.origins, wedges ? 0 : 4 * welded.vertexCount),
      ])
    ).map((bytes) => new Uint32Array(bytes));
    return { indices, origins: wedges ? origins : gather(firsts, 1, origins) };
  };
  return withWorkspace(gpu, pieces.indices.length / 3, { signal }, run).finally(() => held.release());
}
