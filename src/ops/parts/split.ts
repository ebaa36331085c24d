/** Splits parts into their connected pieces. */
import { ArrayPool } from '../../formats/mesh/array-pool.ts';
import { finishPrimitive } from '../../formats/mesh/primitive.ts';
import { SILENT } from '../../formats/reader.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Model, Placement } from '../../geometry/models/model.ts';
import { NO_PART, PartList, type PartId } from '../../geometry/models/parts.ts';
import { withTree } from '../../geometry/models/renumber-parts.ts';
import { checkPieceCount, pieceName, piecesIn, refuseToSplit } from './pieces.ts';
import type { Restructured } from './restructured.ts';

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
  const cut = (placements: readonly Placement[]): Cut[][] =>
    piecesIn({ ...model, placements }).map((shares) =>
      shares.map(({ from, indices }) => {
        const piece = finishPrimitive({ ...primitives[placements[from].primitive], indices }, [0, 0, 0], context)!;
        return { from, primitive: primitives.push(piece) - 1 };
      }),
    );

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
    if (pieces.length === 0) continue;
    checkPieceCount((total += pieces.length));
    for (const each of own) replaced.add(each);
    for (const [index, cuts] of pieces.entries()) {
      const piece = list.add(pieceName(part.name, index), parent, { modelFromPart: part.modelFromPart });
      for (const { primitive, from } of cuts) added.push({ ...own[from], primitive, part: piece });
    }
  }
  if (total === 0) refuseToSplit();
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
