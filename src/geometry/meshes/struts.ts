/** Joins the loose pieces of a solid by short bars, along a minimum spanning tree of the gaps between them. */
import { nearestWithin, type Bounds } from '../maths/bounds.ts';
import * as vec3 from '../maths/vec3.ts';
import type { Vec3 } from '../maths/vec3.ts';
import { withTriangles } from './merge-triangles.ts';
import type { TriangleMesh } from './mesh.ts';
import { nearestVertex, type PieceVertices } from './solid-pieces.ts';

export interface StrutSizes {
  readonly width: number;
  /** How far each end reaches into its piece. */
  readonly overlap: number;
  /** The struts stay within it, so that they do not change the grid. */
  readonly box: Bounds;
}

const MAX_PIECES = 1000;
/** The tree is grown over about this many vertices, and each strut's ends are then sought among the larger number. */
const SAMPLES = { tree: 3000, ends: 50_000 };
const SIDES = 8;

/** For each wanted piece, the positions of at most about `most(count)` of its `count` vertices. */
function samplesOf(
  { positions, pieceOfVertex }: PieceVertices,
  wanted: readonly boolean[],
  most: (count: number) => number,
): Float32Array[] {
  const counts = new Uint32Array(wanted.length);
  for (let vertex = 0; vertex < pieceOfVertex.length; vertex++) counts[pieceOfVertex[vertex]]++;
  const strides = counts.map((count) => Math.ceil(count / most(count)));
  const samples = wanted.map((): number[] => []);
  for (let vertex = 0; vertex < pieceOfVertex.length; vertex++) {
    const piece = pieceOfVertex[vertex];
    if (wanted[piece] && --counts[piece] % strides[piece] === 0) samples[piece].push(...vec3.at(positions, vertex));
  }
  return samples.filter((_, piece) => wanted[piece]).map((values) => Float32Array.from(values));
}

/** By Prim's method: for each piece but the first, a point of it and the piece that it is joined to. */
function spanningTree(pieces: readonly Float32Array[]): { piece: number; from: Vec3; to: number }[] {
  const links = pieces.map((_, piece) => ({ piece, from: vec3.at(pieces[piece], 0), to: 0, gap: Infinity }));
  const loose = links.slice(1);
  for (let newest = 0; loose.length > 0;) {
    for (const link of loose) {
      for (let i = 0; i < pieces[link.piece].length / 3; i++) {
        const from = vec3.at(pieces[link.piece], i);
        const gap = vec3.distance(from, vec3.at(pieces[newest], nearestVertex(pieces[newest], from)));
        if (gap < link.gap) Object.assign(link, { from, to: newest, gap });
      }
    }
    newest = loose.sort((a, b) => b.gap - a.gap).pop()!.piece;
  }
  return links.slice(1);
}

/** A closed prism around the line between two points. */
function strutBetween(start: Vec3, end: Vec3, { width, overlap, box }: StrutSizes): Vec3[] {
  const along = vec3.distance(start, end) > 0 ? vec3.normalize(vec3.subtract(end, start)) : ([0, 0, 1] as const);
  const [across, beside] = vec3.squareTo(along);
  const corner = (side: number, atEnd: boolean): Vec3 => {
    const angle = (2 * Math.PI * (side % SIDES)) / SIDES;
    const point = [
      atEnd ? end : start,
      vec3.scale(along, atEnd ? overlap : -overlap),
      vec3.scale(across, (width / 2) * Math.cos(angle)),
      vec3.scale(beside, (width / 2) * Math.sin(angle)),
    ].reduce(vec3.add);
    return nearestWithin(box, point);
  };
  return Array.from({ length: SIDES }, (_, side) => {
    const [a, b, c, d] = [corner(side, false), corner(side + 1, false), corner(side + 1, true), corner(side, true)];
    return [a, b, c, a, c, d, corner(0, false), b, a, corner(0, true), d, c];
  }).flat();
}

/** `mesh`, followed by struts that join the wanted pieces of its solid into one. */
export function withStruts(
  mesh: TriangleMesh,
  solid: PieceVertices,
  wanted: readonly boolean[],
  sizes: StrutSizes,
): { mesh: TriangleMesh; struts: number } {
  const count = wanted.filter(Boolean).length;
  if (count > MAX_PIECES)
    throw new RangeError(`it has ${count} loose pieces, and at most ${MAX_PIECES} can be joined; drop the small ones`);
  const share = SAMPLES.tree / solid.pieceOfVertex.length;
  const tree = spanningTree(
    samplesOf(solid, wanted, (vertices) => Math.max(SAMPLES.tree / count / 4, share * vertices)),
  );
  const dense = samplesOf(solid, wanted, () => SAMPLES.ends);
  const nearestOn = (piece: number, point: Vec3): Vec3 => vec3.at(dense[piece], nearestVertex(dense[piece], point));
  const corners = tree.flatMap(({ piece, from, to }) => {
    const start = nearestOn(piece, nearestOn(to, from));
    return strutBetween(start, nearestOn(to, start), sizes);
  });
  return { mesh: withTriangles(mesh, corners), struts: tree.length };
}
