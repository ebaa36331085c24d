/** Splits parts into their connected pieces. */
import { refuse } from '../../formats/format-error.ts';
import { formatCount } from '../../formats/limits.ts';
import { ArrayPool } from '../../formats/mesh/array-pool.ts';
import { finishPrimitive } from '../../formats/mesh/primitive.ts';
import { SILENT } from '../../formats/reader.ts';
import { sequence } from '../../geometry/maths/arrays.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { findRoot } from '../../geometry/maths/union-find.ts';
import { mergeKind } from '../../geometry/meshes/merge-triangles.ts';
import type { Primitive } from '../../geometry/meshes/mesh.ts';
import { firstAtSamePosition } from '../../geometry/meshes/topology.ts';
import type { Model, Placement } from '../../geometry/models/model.ts';
import { NO_PART, PartList, type PartId } from '../../geometry/models/parts.ts';
import { withTree } from '../../geometry/models/renumber-parts.ts';
import type { Restructured } from './restructured.ts';

/** More are the loose triangles of a broken mesh, rather than things to pick. */
export const MAX_PIECES = 100_000;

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

/** One primitive of a piece, and which of its part's placements it was cut from. */
interface Cut {
  readonly primitive: number;
  readonly from: number;
}

/** Each of the parts that is wanted, and is in several pieces, gets them as its first children. Copies stay instances. */
export function splitParts(model: Model, isWanted: (part: PartId) => boolean): Restructured {
  const [primitives, context] = [[...model.primitives], { ...SILENT, arrays: new ArrayPool() }];
  const isSplit = ({ part, primitive }: Placement): boolean =>
    isWanted(part) && primitives[primitive].kind === 'triangles';
  const placementsOf = new Map<PartId, Placement[]>();
  for (const each of model.placements.filter(isSplit))
    if (!placementsOf.get(each.part)?.push(each)) placementsOf.set(each.part, [each]);

  let total = 0;
  const checkTotal = (count: number): void => {
    if (count > MAX_PIECES) refuse(`it is in over ${formatCount(MAX_PIECES)} pieces. Repair or remesh it first`);
  };
  const cut = (placements: readonly Placement[]): Cut[][] => {
    const { pieceOf, count } = piecesOf({ ...model, placements });
    checkTotal(count);
    const pieces = Array.from({ length: count }, (): Cut[] => []);
    let done = 0;
    for (const [from, { primitive }] of count > 1 ? placements.entries() : []) {
      const whole: Primitive = primitives[primitive];
      const own = pieceOf.subarray(done, (done += whole.indices.length / 3));
      for (const [piece, indices] of cornersByPiece(whole.indices, own))
        pieces[piece].push({
          from,
          primitive: primitives.push(finishPrimitive({ ...whole, indices }, [0, 0, 0], context)!) - 1,
        });
    }
    return pieces;
  };

  const known = new Map<string, Cut[][]>();
  const [list, newFromOld, added, replaced] = [new PartList(), [] as PartId[], [] as Placement[], new Set<Placement>()];
  for (const [id, part] of model.parts.entries()) {
    const parent = list.add(part.name, newFromOld[part.parent] ?? NO_PART, part);
    newFromOld.push(parent);
    const own = placementsOf.get(id);
    if (!own) continue;
    // Nearly all parts put their primitives in one place, and are then cut in the primitives' own coordinates.
    const isInOnePlace = own.every((each) => String(each.modelFromPrimitive) === String(own[0].modelFromPrimitive));
    const key = isInOnePlace ? String(own.map(({ primitive }) => primitive)) : `part ${id}`;
    const firstFromModel = mat4.invert(own[0].modelFromPrimitive);
    const inFirst = (each: Placement): Placement => ({
      ...each,
      modelFromPrimitive: isInOnePlace ? mat4.IDENTITY : mat4.multiply(firstFromModel, each.modelFromPrimitive),
    });
    if (!known.has(key)) known.set(key, cut(own.map(inFirst)));
    const pieces = known.get(key)!;
    if (pieces.length < 2) continue;
    checkTotal((total += pieces.length));
    for (const each of own) replaced.add(each);
    for (const [index, cuts] of pieces.entries()) {
      const piece = list.add(`${part.name || 'Piece'} ${index + 1}`, parent, { modelFromPart: part.modelFromPart });
      for (const { primitive, from } of cuts) added.push({ ...own[from], primitive, part: piece });
    }
  }
  if (total === 0) refuse('there is nothing to split: each part is one connected piece');
  const rest = withTree(
    { ...model, placements: model.placements.filter((each) => !replaced.has(each)) },
    list.finish(),
    newFromOld,
  );
  return {
    model: { ...rest, primitives, placements: [...rest.placements, ...added] },
    newFromOld,
    made: [...new Set(added.map(({ part }) => part))],
  };
}
