/** Gives the points of a scan an outside, by spreading one choice of side over the smoothest paths first (Hoppe et al. 1992). */
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { Cells, cellSizeFor } from './cells.ts';
import { facetsOf, type Facets } from './facets.ts';

export interface OutsidesTask {
  readonly samples: Float32Array<ArrayBuffer>;
  readonly up: Vec3;
}

const FACETS = 4000;
/** Links between facets wait in this many queues, by how sure they are. */
const QUEUES = 32;

/**
 * From 1, if two facets' normals are on the same side, to -1. One normal is mirrored in the plane between the two first
 * (Xie et al. 2003), which carries it rightly around a sharp edge and through a thin wall.
 */
function agreement({ positions, normals }: Facets, a: number, b: number): number {
  const along = vec3.normalize(vec3.subtract(vec3.at(positions, b), vec3.at(positions, a)));
  const [first, second] = [vec3.at(normals, a), vec3.at(normals, b)];
  const [risesFirst, risesSecond] = [vec3.dot(first, along), vec3.dot(second, along)];
  // Two facets of one noisy sheet may lie above each other too, so such a link is not trusted.
  return (vec3.dot(first, second) - 2 * risesFirst * risesSecond) * (1 - 0.9 * Math.abs(risesFirst * risesSecond));
}

function flip({ normals }: Facets, facet: number): void {
  for (let at = 3 * facet; at < 3 * facet + 3; at++) normals[at] = -normals[at];
}

/** Returns the facets that it reached. */
function spreadFrom(seed: number, facets: Facets, cells: Cells, isDone: Uint8Array): number[] {
  const queues = Array.from({ length: QUEUES }, (): { facet: number; isOpposed: boolean }[] => []);
  const reached: number[] = [];
  queues[0].push({ facet: seed, isOpposed: false });
  for (let link; (link = queues.findLast(({ length }) => length > 0)?.pop());) {
    const { facet, isOpposed } = link;
    if (isDone[facet]) continue;
    isDone[facet] = 1;
    reached.push(facet);
    if (isOpposed) flip(facets, facet);
    for (const others of cells.around(vec3.at(facets.positions, facet))) {
      for (const other of others) {
        if (isDone[other]) continue;
        const sureness = agreement(facets, facet, other);
        queues[Math.min(QUEUES - 1, Math.floor(QUEUES * Math.abs(sureness)))].push({
          facet: other,
          isOpposed: sureness < 0,
        });
      }
    }
  }
  return reached;
}

/** Facets whose normals point outwards: away from the middle of what is closed or bulges, and up from what is flat. */
export function findOutsides({ samples, up }: OutsidesTask): Facets {
  const cell = cellSizeFor(samples, FACETS);
  const facets = facetsOf(samples, cell);
  const { positions, normals } = facets;
  const [cells, isDone] = [new Cells(positions, cell), new Uint8Array(positions.length / 3)];
  for (let seed = 0; seed >= 0 && seed < isDone.length; seed = isDone.indexOf(0, seed)) {
    const piece = spreadFrom(seed, facets, cells, isDone);
    const middle = vec3.scale(piece.map((facet) => vec3.at(positions, facet)).reduce(vec3.add), 1 / piece.length);
    // Over a closed surface, it makes no difference where this point is.
    const below = vec3.subtract(middle, vec3.scale(up, 0.15 * cell * Math.sqrt(piece.length)));
    const outwards = (facet: number): number =>
      vec3.dot(vec3.at(normals, facet), vec3.subtract(vec3.at(positions, facet), below));
    if (piece.reduce((sum, facet) => sum + outwards(facet), 0) < 0) for (const facet of piece) flip(facets, facet);
  }
  return facets;
}
