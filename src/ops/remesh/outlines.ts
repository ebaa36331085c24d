/** Joins pieces of open edges into the closed outlines that go round them. */
import { sequence } from '../../geometry/maths/arrays.ts';
import { findRoot } from '../../geometry/maths/union-find.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';

/** Every two loose ends are compared. */
const MAX_ENDS = 1000;

/** Points that are joined by straight lines. Equal points are one. */
export class EdgeGraph {
  readonly points: Vec3[] = [];
  readonly #numbers = new Map<string, number>();
  readonly #neighbours: Set<number>[] = [];

  numberOf(point: Vec3): number {
    const key = point.join();
    if (!this.#numbers.has(key)) {
      this.#numbers.set(key, this.points.push(point) - 1);
      this.#neighbours.push(new Set());
    }
    return this.#numbers.get(key)!;
  }

  link(a: number, b: number): void {
    if (a === b) return;
    this.#neighbours[a].add(b);
    this.#neighbours[b].add(a);
  }

  /** Loose ends within `reach` of each other meet in their middle. The others pair up, nearest first, where `mayBridge` lets them. */
  joinEnds(reach: number, mayBridge: (from: Vec3, to: Vec3) => boolean): void {
    const { points } = this;
    const ends = points.flatMap((_, point) => (this.#neighbours[point].size === 1 ? point : []));
    if (ends.length > MAX_ENDS) return;
    const pairs = ends
      .flatMap((a, i) => ends.slice(0, i).map((b) => ({ a, b, distance: vec3.distance(points[a], points[b]) })))
      .filter(({ a, b }) => !this.#neighbours[a].has(b))
      .sort((first, second) => first.distance - second.distance);
    const parents = sequence(points.length);
    for (const { a, b, distance } of pairs) if (distance < reach) parents[findRoot(parents, a)] = findRoot(parents, b);
    for (const group of groupsOf(ends, parents).filter(({ length }) => length > 1)) {
      const middle = this.numberOf(vec3.scale(group.map((end) => points[end]).reduce(vec3.add), 1 / group.length));
      for (const end of group) this.link(end, middle);
    }
    const isLoose = (point: number): boolean => this.#neighbours[point].size === 1;
    for (const { a, b } of pairs) if (isLoose(a) && isLoose(b) && mayBridge(points[a], points[b])) this.link(a, b);
  }

  /** Takes away the branches that end loose, and gives the points of each connected piece that is left. */
  closedPieces(): number[][] {
    const neighbours = this.#neighbours;
    for (let point of neighbours.keys()) {
      while (neighbours[point].size === 1) {
        const [next] = neighbours[point];
        neighbours[point].clear();
        neighbours[next].delete(point);
        point = next;
      }
    }
    const parents = sequence(neighbours.length);
    neighbours.forEach((others, a) => others.forEach((b) => (parents[findRoot(parents, a)] = findRoot(parents, b))));
    return groupsOf(
      [...neighbours.keys()].filter((point) => neighbours[point].size > 0),
      parents,
    );
  }

  /** The way round the outside of a closed piece, seen along `direction`. All such ways turn in the same sense. */
  outlineOf(piece: readonly number[], direction: Vec3): number[] {
    const { points } = this;
    const [across, along] = vec3.squareTo(direction);
    const headingOf = (from: number, to: number): number => {
      const step = vec3.subtract(points[to], points[from]);
      return Math.atan2(vec3.dot(step, along), vec3.dot(step, across));
    };
    /** The first way out of a point that a sweep from the heading `back` comes to. */
    const nextFrom = (point: number, back: number, previous?: number): number => {
      const turnTo = (other: number): number => (headingOf(point, other) - back + 4 * Math.PI) % (2 * Math.PI);
      return [...this.#neighbours[point]]
        .filter((other) => other !== previous)
        .sort((a, b) => turnTo(a) - turnTo(b))[0];
    };
    const start = piece.reduce((a, b) => (vec3.dot(points[b], across) < vec3.dot(points[a], across) ? b : a));
    const outline = [start];
    for (let point = nextFrom(start, Math.PI); point !== start && outline.length <= 2 * piece.length;) {
      const previous = outline.at(-1)!;
      outline.push(point);
      point = nextFrom(point, headingOf(point, previous), previous);
    }
    return outline;
  }
}

function groupsOf(members: readonly number[], parents: Uint32Array): number[][] {
  const groups = new Map<number, number[]>();
  for (const member of members) {
    const root = findRoot(parents, member);
    if (!groups.get(root)?.push(member)) groups.set(root, [member]);
  }
  return [...groups.values()];
}
