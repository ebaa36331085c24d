/** Finds the connected pieces of some primitives. */
import { refuse } from '../../formats/format-error.ts';
import { formatCount } from '../../formats/limits.ts';
import { sequence } from '../../geometry/maths/arrays.ts';
import { findRoot } from '../../geometry/maths/union-find.ts';
import { mergeKind } from '../../geometry/meshes/merge-triangles.ts';
import { firstAtSamePosition } from '../../geometry/meshes/topology.ts';
import type { Model } from '../../geometry/models/model.ts';

/** More are the loose triangles of a broken mesh, rather than things to pick. */
const MAX_PIECES = 100_000;

export function checkPieceCount(count: number): void {
  if (count > MAX_PIECES) refuse(`it is in over ${formatCount(MAX_PIECES)} pieces. Repair or remesh it first`);
}

export const refuseToSplit = (): never => refuse('there is nothing to split: each part is one connected piece');

export const pieceName = (partName: string | undefined, index: number): string => `${partName || 'Piece'} ${index + 1}`;

/** By triangle, the number of its piece, with the largest first. Triangles are joined by corners at equal positions. */
function piecesOf(model: Model): { pieceOf: Uint32Array; count: number } {
  const { positions, indices } = mergeKind(model, 'triangles', [0, 0, 0]).mesh;
  const [first, parents] = [firstAtSamePosition(positions), sequence(positions.length / 3)];
  const rootAt = (corner: number): number => findRoot(parents, first[indices[corner]]);
  for (let corner = 0; corner < indices.length; corner += 3) {
    const root = rootAt(corner);
    parents[rootAt(corner + 1)] = root;
    parents[rootAt(corner + 2)] = root;
  }
  const [roots, sizes] = [
    sequence(indices.length / 3).map((triangle) => rootAt(3 * triangle)),
    new Uint32Array(parents.length),
  ];
  const found: number[] = [];
  for (const root of roots) if (sizes[root]++ === 0) found.push(root);
  const numbers = new Uint32Array(parents.length);
  found.sort((a, b) => sizes[b] - sizes[a]).forEach((root, piece) => (numbers[root] = piece));
  return { pieceOf: roots.map((root) => numbers[root]), count: found.length };
}

/** The corners of each piece that has any, by a counting sort. */
function cornersByPiece(indices: Uint32Array, pieceOf: Uint32Array): Map<number, Uint32Array> {
  const left = new Map<number, number>();
  for (const piece of pieceOf) left.set(piece, (left.get(piece) ?? 0) + 3);
  const corners = new Map(Array.from(left, ([piece, length]) => [piece, new Uint32Array(length)]));
  for (let triangle = pieceOf.length - 1; triangle >= 0; triangle--) {
    const piece = pieceOf[triangle];
    const [own, at] = [corners.get(piece)!, left.get(piece)! - 3];
    for (let corner = 0; corner < 3; corner++) own[at + corner] = indices[3 * triangle + corner];
    left.set(piece, at);
  }
  return corners;
}

/** What one placement gives to a piece. */
export interface Share {
  /** An index into the model's placements. */
  readonly from: number;
  readonly indices: Uint32Array;
}

/** The pieces of a model of triangles, with the largest first. A model that is one piece has none. */
export function piecesIn(model: Model): Share[][] {
  const { pieceOf, count } = piecesOf(model);
  checkPieceCount(count);
  if (count < 2) return [];
  const pieces = Array.from({ length: count }, (): Share[] => []);
  let done = 0;
  for (const [from, { primitive }] of model.placements.entries()) {
    const whole = model.primitives[primitive].indices;
    for (const [piece, indices] of cornersByPiece(whole, pieceOf.subarray(done, (done += whole.length / 3))))
      pieces[piece].push({ from, indices });
  }
  return pieces;
}
