/** The connected surfaces of a remeshed solid, and which of them to keep. */
import type { Bounds } from '../maths/bounds.ts';
import type { Vec3 } from '../maths/vec3.ts';

/** One connected, closed surface. */
export interface SolidPiece {
  /** What it encloses. */
  readonly volume: number;
  readonly box: Bounds;
  /** It is the wall of a cavity, and faces inwards. */
  readonly isCavity: boolean;
}

export interface PieceVertices {
  readonly positions: Float32Array;
  /** An index into the list of pieces. */
  readonly pieceOfVertex: Uint32Array;
}

export interface PieceRules {
  /** Pieces with less than this share of the largest one's volume are dropped. */
  readonly minPart?: number;
  readonly fillsCavities?: boolean;
}

/** The vertex nearest to a point, among those that `accept` lets through. */
export function nearestVertex(positions: Float32Array, [x, y, z]: Vec3, accept?: (vertex: number) => boolean): number {
  let [nearest, least] = [0, Infinity];
  for (let i = 0; i < positions.length; i += 3) {
    const squared = (positions[i] - x) ** 2 + (positions[i + 1] - y) ** 2 + (positions[i + 2] - z) ** 2;
    if (squared >= least || (accept && !accept(i / 3))) continue;
    nearest = i / 3;
    least = squared;
  }
  return nearest;
}

export const pieceNearest = ({ positions, pieceOfVertex }: PieceVertices, point: Vec3): number =>
  pieceOfVertex[nearestVertex(positions, point)];

const encloses = ({ box }: SolidPiece, { box: inner }: SolidPiece): boolean =>
  box.min.every((low, axis) => low <= inner.min[axis] && inner.max[axis] <= box.max[axis]);

/** For each piece, whether it stays. The `picked` ones go, and a cavity goes with the piece around it. */
export function choosePieces(
  pieces: readonly SolidPiece[],
  picked: readonly number[],
  { minPart = 0, fillsCavities = false }: PieceRules,
): boolean[] {
  if (minPart === 0 && picked.length === 0) return pieces.map(({ isCavity }) => !(isCavity && fillsCavities));
  const bodies = pieces.filter(({ isCavity }) => !isCavity).sort((a, b) => a.volume - b.volume);
  const bodyOf = (piece: SolidPiece): SolidPiece =>
    (piece.isCavity && bodies.find((body) => body.volume > piece.volume && encloses(body, piece))) || piece;
  const gone = new Set(picked.map((piece) => bodyOf(pieces[piece])));
  const left = bodies.filter((body) => !gone.has(body));
  if (left.length === 0) throw new Error('dropping the picked parts would leave nothing');
  const kept = new Set(left.filter(({ volume }) => volume >= minPart * left.at(-1)!.volume));
  return pieces.map((piece) => !(piece.isCavity && fillsCavities) && kept.has(bodyOf(piece)));
}
