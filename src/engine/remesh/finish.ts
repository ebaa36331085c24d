import * as bounds from '../../geometry/maths/bounds.ts';
import type * as vec3 from '../../geometry/maths/vec3.ts';
import { choosePieces, pieceNearest, type PieceRules, type SolidPiece } from '../../geometry/meshes/solid-pieces.ts';
import { meshUsage, retainMesh, triangleRanges, type GpuMesh } from '../mesh/gpu-mesh.ts';
import type { Contour, Quads } from './contour.ts';
import { boxOf } from './grid.ts';
import { mend } from './mend.ts';
import { findPieces, keepPieces, type FoundPieces } from './pieces.ts';
import type { Workspace } from './workspace.ts';

/** A finished result. Whoever gets it must release its mesh. */
export interface Solid {
  /** Closed and manifold, also when equal positions are merged, and with no face that crosses another. Its bounds are exact. */
  readonly mesh: GpuMesh;
  /** In the mesh's units. */
  readonly voxelSize: number;
  /** Those that it consists of. */
  readonly pieces: readonly SolidPiece[];
  /** How many loose pieces were dropped. */
  readonly dropped: number;
  readonly warnings: readonly string[];
}

export interface Dropping extends PieceRules {
  /** The piece nearest to each of these points is dropped. */
  readonly drop?: readonly vec3.Vec3[];
}

/** Two triangles for each quad, in order. The indices of a very large mesh may be longer than one binding. */
async function triangulate(work: Workspace, quads: Quads, box: bounds.Bounds): Promise<GpuMesh> {
  const { memory } = work.gpu;
  const { solidPositions: positions, vertexCount, quadCount } = quads;
  const indices = memory.createBuffer({ label: 'indices', owner: 'remesh', size: 24 * quadCount, usage: meshUsage() });
  try {
    const mesh = { positions, indices, vertexCount, triangleCount: 2 * quadCount, bounds: box };
    for (const { first, count, range } of triangleRanges(work.gpu, mesh)) {
      const bindings = { ...quads, firstListed: first / 2, triangles: range };
      await work.run({ kernel: 'finish:listTriangles', items: count / 2, cost: 1 }, bindings);
    }
    return retainMesh(mesh);
  } finally {
    indices.release();
  }
}

/** The triangles as they are, for a preview or to measure distances from. A few may cross. The caller must release them. */
export const draftOf = (work: Workspace, { grid, quads }: Contour): Promise<GpuMesh> =>
  triangulate(work, quads, boxOf(grid));

/** As `draftOf`, of only the sheets and wires. There may be none. */
export async function sheetsOf(work: Workspace, contour: Contour): Promise<GpuMesh> {
  const { solidPositions: positions, vertexCount, quadCount } = contour.quads;
  const { starts, total } = await work.count(
    'sheet starts',
    { kernel: 'sheets:count', items: quadCount },
    contour.bindings,
  );
  const triangles = work.buffer('indices', 24 * total, meshUsage());
  await work.run({ kernel: 'sheets:list', items: quadCount }, { ...contour.bindings, starts, triangles });
  return retainMesh({
    positions,
    indices: triangles,
    vertexCount,
    triangleCount: 2 * total,
    bounds: boxOf(contour.grid),
  });
}

/** For each piece, whether it stays. */
export async function piecesToKeep(found: FoundPieces, { drop = [], ...rules }: Dropping): Promise<boolean[]> {
  const picked: number[] = [];
  const vertices = drop.length > 0 ? await found.readVertices() : undefined;
  for (const point of drop) {
    picked.push(pieceNearest(vertices!, point));
    // Each search goes through all the vertices, so the page gets a turn between them.
    await new Promise((resolve) => setTimeout(resolve));
  }
  return choosePieces(found.pieces, picked, rules);
}

export async function finishSolid(work: Workspace, contour: Contour, dropping: Dropping): Promise<Solid> {
  const faults = await mend(work, contour);
  const found = await findPieces(work, contour);
  const kept = await piecesToKeep(found, dropping);
  const pieces = found.pieces.filter((_, piece) => kept[piece]);
  const quads = await keepPieces(work, contour.quads, found, kept);
  return {
    mesh: await triangulate(work, quads, pieces.map(({ box }) => box).reduce(bounds.union)),
    voxelSize: contour.grid.voxelSize,
    pieces,
    dropped: found.pieces.filter(({ isCavity }, piece) => !isCavity && !kept[piece]).length,
    warnings: faults > 0 ? [`could not part the faces around ${faults} vertices`] : [],
  };
}
