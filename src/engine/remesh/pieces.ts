import * as vec3 from '../../geometry/maths/vec3.ts';
import type { PieceVertices, SolidPiece } from '../../geometry/meshes/solid-pieces.ts';
import { allStopped } from '../gpu/all-stopped.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { readPaced } from '../gpu/paced-reads.ts';
import { meshUsage } from '../mesh/gpu-mesh.ts';
import type { Contour, Quads } from './contour.ts';
import type { Workspace } from './workspace.ts';

export interface FoundPieces {
  readonly pieces: readonly SolidPiece[];
  readonly pieceOfVertex: BufferHandle;
  /** Reads all the vertices back, so it is only for the settings that need them. */
  readVertices(): Promise<PieceVertices>;
}

/** As in `pieces.wesl`. */
const [PIECE_WORDS, VOLUME_SCALE, BOX_BIAS, QUADS_PER_THREAD] = [9, 1024, 4096, 16];

export async function findPieces(work: Workspace, { grid, quads, bindings }: Contour): Promise<FoundPieces> {
  const { vertexCount, quadCount, lattice } = quads;
  const perVertex = { items: vertexCount, cost: 2 };
  const sets = { ...bindings, parents: work.buffer('piece parents', 4 * vertexCount) };
  await work.run({ kernel: 'pieces:separate', ...perVertex }, sets);
  await work.run({ kernel: 'pieces:link', items: quadCount }, sets);
  const { starts, total } = await work.count('piece starts', { kernel: 'pieces:countRoots', ...perVertex }, sets);
  const pieceOfVertex = work.buffer('pieces of vertices', 4 * vertexCount);
  const all = { ...sets, rootStarts: starts, pieceOfVertex, pieces: work.buffer('pieces', 4 * PIECE_WORDS * total) };
  await work.run({ kernel: 'pieces:label', ...perVertex }, all);
  await work.run({ kernel: 'pieces:measure', items: Math.ceil(quadCount / QUADS_PER_THREAD), cost: 32 }, all);
  const words = new Uint32Array(await work.read(all.pieces, 4 * PIECE_WORDS * total));
  work.free(sets.parents, starts, all.pieces);

  const cornerOf = (biased: Uint32Array): vec3.Vec3 =>
    vec3.scale(vec3.add(vec3.subtract(vec3.at(biased, 0), [BOX_BIAS, BOX_BIAS, BOX_BIAS]), lattice.base), lattice.step);
  const pieces = Array.from({ length: total }, (_, index) => {
    const record = words.subarray(PIECE_WORDS * index, PIECE_WORDS * (index + 1));
    return {
      volume: (Math.abs(2 ** 32 * (record[1] | 0) + record[0]) / VOLUME_SCALE) * grid.voxelSize ** 3,
      box: { min: cornerOf(record.subarray(2, 5).map((word) => ~word)), max: cornerOf(record.subarray(5)) },
      isCavity: record[8] !== 0,
    };
  });
  const readVertices = async (): Promise<PieceVertices> => {
    const [positions, labels] = await allStopped([
      readPaced(work.gpu, quads.solidPositions, 12 * vertexCount),
      readPaced(work.gpu, pieceOfVertex, 4 * vertexCount),
    ]);
    return { positions: new Float32Array(positions), pieceOfVertex: new Uint32Array(labels) };
  };
  return { pieces, pieceOfVertex, readVertices };
}

/** The quads of the pieces for which `kept` is true. */
export async function keepPieces(
  work: Workspace,
  quads: Quads,
  { pieceOfVertex }: FoundPieces,
  kept: readonly boolean[],
): Promise<Quads> {
  if (kept.every(Boolean)) return quads;
  const given = { ...quads, pieceOfVertex, isKept: work.upload('kept pieces', Uint32Array.from(kept, Number)) };
  const [vertices, faces] = [
    await work.count('kept vertices', { kernel: 'pieces:countKeptVertices', items: quads.vertexCount, cost: 1 }, given),
    await work.count('kept quads', { kernel: 'pieces:countKeptQuads', items: quads.quadCount, cost: 1 }, given),
  ];
  const keptPositions = work.buffer('positions', 12 * vertices.total, meshUsage());
  const keptQuads = work.buffer('quads', 12 * faces.total);
  await work.run(
    { kernel: 'pieces:keep', items: Math.max(quads.vertexCount, quads.quadCount), cost: 2 },
    { ...given, newFromOldVertex: vertices.starts, newFromOldQuad: faces.starts, keptPositions, keptQuads },
  );
  work.free(quads.solidPositions, quads.solidQuads, vertices.starts, faces.starts);
  return {
    lattice: quads.lattice,
    solidQuads: keptQuads,
    solidPositions: keptPositions,
    vertexCount: vertices.total,
    quadCount: faces.total,
  };
}
