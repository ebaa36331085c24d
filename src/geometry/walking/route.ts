/** Finds ways over a collision surface, on a lattice whose spacing is the walker's radius. */
import * as vec3 from '../maths/vec3.ts';
import type { Vec3 } from '../maths/vec3.ts';
import type { CollisionSurface } from './collision-surface.ts';
import { radiusOf, standAt, topsAt, walkStraight } from './walk.ts';

interface Waypoint {
  readonly place: Vec3;
  readonly previous?: Waypoint;
  readonly walked: number;
  /** The lowest is taken up first. */
  readonly rank: number;
}

const NEIGHBOURS = [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((z): Vec3 => [x, 0, z])).filter(([x, , z]) => x || z);

/** About 400 square metres for a person, searched within a tenth of a second. */
const MOST_WAYPOINTS = 4000;
/** The distance left counts this much more than the distance walked, which finds a good route far sooner than the best. */
const HASTE = 1.5;
/** Ground with fewer waypoints than this is a table or a ledge, and no place to be put down on. */
const LEAST_ROOM = 120;
/** How many points around a place are tried for an entrance, and how far apart they are in radii. */
const ENTRANCE = { tries: 600, spacing: 1.2 };
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** The places that can be reached, in the order of A*. */
function* explore(surface: CollisionSurface, from: Vec3, distanceLeft: (place: Vec3) => number): Generator<Waypoint> {
  const spacing = radiusOf(surface);
  const keyOf = ([x, y, z]: Vec3): string =>
    [(x - from[0]) / spacing, (y - from[1]) / surface.eyeHeight, (z - from[2]) / spacing].map(Math.round).join();
  const open: Waypoint[] = [{ place: from, walked: 0, rank: 0 }];
  const seen = new Set([keyOf(from)]);
  while (open.length > 0) {
    const previous = open.pop()!;
    yield previous;
    for (const offset of NEIGHBOURS) {
      const aim = vec3.add(previous.place, vec3.scale(offset, spacing));
      const place = seen.has(keyOf(aim)) ? undefined : walkStraight(surface, previous.place, aim);
      if (!place || seen.has(keyOf(place))) continue;
      seen.add(keyOf(place));
      const walked = previous.walked + vec3.distance(previous.place, place);
      const rank = walked + HASTE * distanceLeft(place);
      open.splice(open.findLastIndex((other) => other.rank > rank) + 1, 0, { place, previous, walked, rank });
    }
  }
}

/** The corners of a way to `goal`, or to the nearest place to it that is found. Each is a straight walk from the one before. */
export function routeTo(surface: CollisionSurface, from: Vec3, goal: Vec3): Vec3[] {
  const distanceLeft = (place: Vec3): number => vec3.distance(place, goal);
  let [nearest, count]: [Waypoint | undefined, number] = [undefined, 0];
  for (const waypoint of explore(surface, from, distanceLeft)) {
    if (!nearest || distanceLeft(waypoint.place) < distanceLeft(nearest.place)) nearest = waypoint;
    if (++count === MOST_WAYPOINTS || distanceLeft(nearest.place) < radiusOf(surface)) break;
  }
  const places: Vec3[] = [];
  for (let each = nearest; each; each = each.previous) places.unshift(each.place);
  const corners = [from];
  for (let at = 1; at < places.length; at++) {
    const beyond = places[at + 1];
    const reached = beyond && walkStraight(surface, corners.at(-1)!, beyond);
    if (!reached || vec3.distance(reached, beyond) > radiusOf(surface)) corners.push(places[at]);
  }
  return corners.slice(1);
}

/** Whether so many waypoints can be reached from a place. A square of one eye height has 25. */
export function hasRoom(surface: CollisionSurface, place: Vec3, waypoints = LEAST_ROOM): boolean {
  const reached = explore(surface, place, () => 0);
  for (let count = 0; count < waypoints; count++) if (reached.next().done) return false;
  return true;
}

/** The nearest roomy place to a point's x and z. `choose` gives the heights to try in a column, from those that it has. */
function placeAround(surface: CollisionSurface, point: Vec3, choose: (tops: number[]) => number[]): Vec3 | undefined {
  for (let tried = 0; tried < ENTRANCE.tries; tried++) {
    const [away, angle] = [ENTRANCE.spacing * radiusOf(surface) * Math.sqrt(tried), GOLDEN_ANGLE * tried];
    const [x, z] = [point[0] + away * Math.cos(angle), point[2] + away * Math.sin(angle)];
    for (const top of choose(topsAt(surface, [x, 0, z]))) {
      const place = standAt(surface, [x, top, z]);
      if (place && hasRoom(surface, place)) return place;
    }
  }
  return undefined;
}

/**
 * Where someone begins to walk whose camera is at `eye`: on the ground just under it. From the air it is the lowest floor
 * near `target`, and so not a roof. Undefined if the scene has no room to walk near either, or in its middle.
 */
export function entrance(surface: CollisionSurface, eye: Vec3, target: Vec3): Vec3 | undefined {
  const { origin, cell, columnsX, columnsZ, eyeHeight } = surface;
  const justUnder = (tops: number[]): number[] =>
    tops.filter((top) => top < eye[1] && top > eye[1] - 2.5 * eyeHeight).reverse();
  const middle = vec3.add(origin, vec3.scale([columnsX, 0, columnsZ], cell / 2));
  return (
    placeAround(surface, eye, justUnder) ??
    placeAround(surface, target, (tops) => tops.slice(0, 1)) ??
    placeAround(surface, target, (tops) => tops) ??
    placeAround(surface, middle, (tops) => tops)
  );
}
