import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { nextCorner } from '../../geometry/meshes/topology.ts';
import { pairKey } from './connections.ts';

const MAX_SWEEPS = 50;

export function cotangentAt(apex: Vec3, a: Vec3, b: Vec3): number {
  const [u, v] = [vec3.subtract(a, apex), vec3.subtract(b, apex)];
  return vec3.dot(u, v) / (vec3.length(vec3.cross(u, v)) || Number.MIN_VALUE);
}

/** The faces that will fill a hole. Its first points are those of the rim. */
export class Patch {
  readonly points: Vec3[];
  readonly corners: number[] = [];
  readonly rimCount: number;
  /** Whether the mesh has an edge between two points of the rim. */
  readonly #isTaken: (a: number, b: number) => boolean;
  /** The corner at which each directed edge starts. */
  readonly #cornerOf = new Map<number, number>();

  constructor(rim: readonly Vec3[], span: readonly number[], isTaken: (a: number, b: number) => boolean) {
    this.points = [...rim];
    this.rimCount = rim.length;
    this.#isTaken = (a, b) => Math.max(a, b) < rim.length && isTaken(a, b);
    for (let first = 0; first < span.length; first += 3) this.#put(first, span.slice(first, first + 3));
  }

  /** The corner across the edge that starts at this one, unless that is on the rim. */
  twinOf(corner: number): number | undefined {
    return this.#cornerOf.get(pairKey(this.corners[nextCorner(corner)], this.corners[corner]));
  }

  /** Flips edges until the faces are as round as they can be. */
  relax(): void {
    for (let sweep = 0, flips = 1; flips > 0 && sweep < MAX_SWEEPS; sweep++) {
      flips = 0;
      for (let corner = 0; corner < this.corners.length; corner++) flips += Number(this.#flipIfBetter(corner));
    }
  }

  /** Splits the edges that the mesh has already, which would otherwise have four faces. */
  avoidTakenEdges(): void {
    for (let corner = 0; corner < this.corners.length; corner++) {
      const quad = this.#quadAt(corner);
      if (!quad || !this.#isTaken(quad[0], quad[1])) continue;
      const [a, b, c, d] = quad;
      const middle = this.points.push(vec3.scale([a, b, c, d].map((i) => this.points[i]).reduce(vec3.add), 1 / 4)) - 1;
      this.#replace(corner, [a, middle, c], [middle, a, d]);
      this.#put(this.corners.length, [middle, b, c]);
      this.#put(this.corners.length, [b, middle, d]);
      corner -= (corner % 3) + 1;
    }
  }

  /** Adds points until they are about as far apart as `spacings` has those of the rim. */
  refine(spacings: number[]): void {
    while (spacings.length < this.points.length) spacings.push(spacings[0]);
    for (let count = 0; count < this.points.length;) {
      count = this.points.length;
      for (let first = 0, end = this.corners.length; first < end; first += 3) {
        const [a, b, c] = this.corners.slice(first, first + 3);
        const points = [a, b, c].map((i) => this.points[i]);
        const spacing = (spacings[a] + spacings[b] + spacings[c]) / 3;
        const across = vec3.cross(vec3.subtract(points[1], points[0]), vec3.subtract(points[2], points[0]));
        if (!(vec3.length(across) > 1.6 * spacing ** 2)) continue;
        const middle = this.points.push(vec3.scale(points.reduce(vec3.add), 1 / 3)) - 1;
        spacings.push(spacing);
        this.#put(first, [a, b, middle]);
        this.#put(this.corners.length, [b, c, middle]);
        this.#put(this.corners.length, [c, a, middle]);
      }
      this.relax();
    }
  }

  #put(first: number, face: readonly number[]): void {
    face.forEach((point, i) => {
      this.corners[first + i] = point;
      this.#cornerOf.set(pairKey(point, face[(i + 1) % 3]), first + i);
    });
  }

  /** The ends of an inner edge, and the apexes of its own face and of the other. */
  #quadAt(corner: number): number[] | undefined {
    const [{ corners }, twin, next] = [this, this.twinOf(corner), nextCorner(corner)];
    if (twin === undefined) return undefined;
    return [corners[corner], corners[next], corners[nextCorner(next)], corners[nextCorner(nextCorner(twin))]];
  }

  /** Puts other faces in the place of the two at an edge. */
  #replace(corner: number, own: readonly number[], other: readonly number[]): void {
    const [twin, a, b] = [this.twinOf(corner)!, this.corners[corner], this.corners[nextCorner(corner)]];
    this.#cornerOf.delete(pairKey(a, b));
    this.#cornerOf.delete(pairKey(b, a));
    this.#put(corner - (corner % 3), own);
    this.#put(twin - (twin % 3), other);
  }

  #flipIfBetter(corner: number): boolean {
    const quad = this.corners[corner] < this.corners[nextCorner(corner)] && this.#quadAt(corner);
    if (!quad) return false;
    const [[a, b, c, d], { points }] = [quad, this];
    // Delaunay's condition: the two angles opposite the edge make no more than a straight one.
    const slack = cotangentAt(points[c], points[a], points[b]) + cotangentAt(points[d], points[a], points[b]);
    if (!(slack < -1e-6) || c === d || this.#isTaken(c, d)) return false;
    if (this.#cornerOf.has(pairKey(c, d)) || this.#cornerOf.has(pairKey(d, c))) return false;
    this.#replace(corner, [a, d, c], [d, b, c]);
    return true;
  }
}
