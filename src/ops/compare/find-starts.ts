import type { IcpStart } from '../../geometry/compare/icp.ts';
import { gather } from '../../geometry/maths/arrays.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import { scaling } from '../../geometry/maths/units.ts';
import { Cells, cellSizeFor } from './cells.ts';
import { facetsOf } from './facets.ts';
import { votePoses } from './vote.ts';

export interface StartsTask {
  /** Samples of the two surfaces. */
  readonly moving: Float32Array<ArrayBuffer>;
  readonly fixed: Float32Array<ArrayBuffer>;
  /** The pose that the moving surface has. It is always among the starts. */
  readonly present: mat4.Mat4;
  /** Without it, that pose is the only start. */
  readonly search: boolean;
  readonly scale: boolean;
}

/** Facets of the smaller surface. The cost of voting grows with its square. */
const FACETS = 700;
const MOST_FACETS_OF_LARGER = 6 * FACETS;
const STARTS = 48;
/** Around the scale at which the two have the same area. Voting bears an error of half a step. */
const SCALE_FACTORS = [-4, -3, -2, -1, 0, 1, 2, 3, 4].map((power) => 1.11 ** power);

/** One sample from each cell, then a second from each, and so on. A scanner's crowded foreground then counts for its area. */
function evenlyOrdered(samples: Float32Array<ArrayBuffer>, cell: number): Float32Array<ArrayBuffer> {
  const random = seededRandom(1);
  const rounds: number[][] = [];
  const shuffled = <Item>(items: Item[]): Item[] => {
    for (let i = items.length - 1; i > 0; i--) {
      const other = Math.floor(random() * (i + 1));
      [items[i], items[other]] = [items[other], items[i]];
    }
    return items;
  };
  const cells = shuffled([...new Cells(samples, cell).members.values()]);
  const most = (4 * samples.length) / 3 / cells.length;
  for (const members of cells)
    shuffled(members)
      .slice(0, most)
      .forEach((index, round) => (rounds[round] ??= []).push(index));
  return gather(samples, 3, rounds.flat());
}

/** Where to start ICP from. */
export function findStarts({ moving, fixed, present, search, scale }: StartsTask): IcpStart {
  const [movingCell, fixedCell] = [cellSizeFor(moving, FACETS), cellSizeFor(fixed, FACETS)];
  const cellAt = (factor: number): number => {
    const sizes = [factor * movingCell, fixedCell];
    return Math.max(Math.min(...sizes), Math.max(...sizes) * Math.sqrt(FACETS / MOST_FACETS_OF_LARGER));
  };
  const likeliest = search && scale ? fixedCell / movingCell : 1;
  const factors = scale ? [1, ...SCALE_FACTORS.map((factor) => factor * likeliest)] : [1];
  const voted = (search ? factors : []).flatMap((factor) => {
    const cell = cellAt(factor);
    const scaled = moving.map((value) => factor * value);
    return votePoses(facetsOf(scaled, cell), facetsOf(fixed, cell), cell)
      .slice(0, Math.max(STARTS / 4, STARTS / factors.length))
      .map(({ pose }) => mat4.multiply(pose, scaling(factor)));
  });
  return {
    samples: evenlyOrdered(moving, movingCell),
    poses: [present, ...voted],
    cell: cellAt(likeliest),
    mostScale: likeliest * Math.max(...SCALE_FACTORS),
  };
}
