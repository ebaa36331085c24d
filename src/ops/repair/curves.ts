/** The curves along which a surface passes through itself. Its vertices must be in general position. */
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { BoxTree } from './box-tree.ts';
import { append, edgeKey } from './connections.ts';
import type { EditMesh } from './edit-mesh.ts';
import { crossingShare, flattening, type Vec2 } from './polygons.ts';

/** A vertex that lies a share of the way along an edge or a segment. */
export interface Stop {
  readonly vertex: number;
  readonly share: number;
}

/** Where two faces cross. */
export interface Segment {
  readonly faces: readonly number[];
  readonly ends: readonly number[];
  /** Where a third face crosses both. */
  readonly stops: Stop[];
}

/** Each point where curves end or meet becomes one vertex of the mesh, however many faces it lies in. */
export class Curves {
  readonly segmentsOf = new Map<number, Segment[]>();
  /** By `edgeKey`, from its lower vertex. */
  readonly stopsOnEdges = new Map<number, Stop[]>();
  readonly #mesh: EditMesh;
  readonly #indices: Uint32Array;
  readonly #positions: Float64Array;
  readonly #added: Vec3[] = [];
  readonly #vertexOf = new Map<string, number>();

  /** All is decided by `positions`. The mesh's own lie within `margin` of those, and place the new vertices. */
  constructor(mesh: EditMesh, positions: Float64Array, margin: number) {
    this.#mesh = mesh;
    this.#indices = mesh.indices;
    this.#positions = positions;
    new BoxTree(mesh, margin).forEachPair((a, b) => this.#cross(a, b));
    for (const [face, segments] of this.segmentsOf) this.#findTriplePoints(face, segments);
  }

  /** Of all the vertices, the new ones too. */
  get positions(): Float64Array {
    const all = new Float64Array(this.#positions.length + 3 * this.#added.length);
    all.set(this.#positions);
    all.set(this.#added.flat(), this.#positions.length);
    return all;
  }

  point(vertex: number): Vec3 {
    const added = vertex - this.#positions.length / 3;
    return added < 0 ? vec3.at(this.#positions, vertex) : this.#added[added];
  }

  /** Gives a vertex's place in the plane of a face. */
  flattening(face: number): (vertex: number) => Vec2 {
    const [a, b, c] = vec3.at(this.#indices, face).map((vertex) => this.point(vertex));
    const flat = flattening(a, vec3.normalize(vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a))));
    return (vertex) => flat(this.point(vertex));
  }

  /** Six times the volume of a tetrahedron. */
  #volume(first: number, second: number, third: number, fourth: number): number {
    const p = this.#positions;
    const a = 3 * first;
    const ux = p[3 * second] - p[a];
    const uy = p[3 * second + 1] - p[a + 1];
    const uz = p[3 * second + 2] - p[a + 2];
    const vx = p[3 * third] - p[a];
    const vy = p[3 * third + 1] - p[a + 1];
    const vz = p[3 * third + 2] - p[a + 2];
    return (
      (p[3 * fourth] - p[a]) * (uy * vz - uz * vy) +
      (p[3 * fourth + 1] - p[a + 1]) * (uz * vx - ux * vz) +
      (p[3 * fourth + 2] - p[a + 2]) * (ux * vy - uy * vx)
    );
  }

  /** On which side one edge passes another. The faces on both sides of either get the same answer, to the last bit. */
  #passes(low: number, high: number, from: number, to: number): boolean {
    if (from > to) return !this.#passes(low, high, to, from);
    return (low < from ? this.#volume(low, high, from, to) : this.#volume(from, to, low, high)) > 0;
  }

  #vertexAt(key: string, from: number, to: number, share: number): number {
    if (!this.#vertexOf.has(key)) {
      this.#added.push(vec3.between(this.point(from), this.point(to), share));
      this.#vertexOf.set(key, this.#mesh.addVertex(vec3.between(this.#mesh.point(from), this.#mesh.point(to), share)));
    }
    return this.#vertexOf.get(key)!;
  }

  /** Adds the vertices where the edges of a face pass through another. Returns how many vertices the two share. */
  #pierce(face: number, other: number, ends: number[]): number {
    const indices = this.#indices;
    const a = indices[3 * other];
    const b = indices[3 * other + 1];
    const c = indices[3 * other + 2];
    let shared = 0;
    for (let i = 0; i < 3; i++) {
      const start = indices[3 * face + i];
      const end = indices[3 * face + ((i + 1) % 3)];
      if (start === a || start === b || start === c) shared++;
      else if (end !== a && end !== b && end !== c) {
        const low = Math.min(start, end);
        const high = Math.max(start, end);
        const from = this.#volume(a, b, c, low);
        const to = this.#volume(a, b, c, high);
        if (from > 0 === to > 0) continue;
        const side = this.#passes(low, high, a, b);
        if (side !== this.#passes(low, high, b, c) || side !== this.#passes(low, high, c, a)) continue;
        const [known, share] = [this.#vertexOf.size, from / (from - to)];
        const vertex = this.#vertexAt(`${low} ${high} in ${other}`, low, high, share);
        if (this.#vertexOf.size > known) append(this.stopsOnEdges, edgeKey(low, high), { vertex, share });
        ends.push(vertex);
      }
    }
    return shared;
  }

  #cross(a: number, b: number): void {
    const ends: number[] = [];
    const shared = this.#pierce(a, b, ends);
    if (shared > 1) return;
    this.#pierce(b, a, ends);
    if (ends.length === 0 || ends.length + shared !== 2) return;
    const others = vec3.at(this.#indices, b);
    ends.push(...vec3.at(this.#indices, a).filter((vertex) => others.includes(vertex)));
    const segment = { faces: [a, b], ends, stops: [] };
    append(this.segmentsOf, a, segment);
    append(this.segmentsOf, b, segment);
  }

  #findTriplePoints(face: number, segments: readonly Segment[]): void {
    const flat = this.flattening(face);
    const lines = segments.map((segment) => {
      const [from, to] = segment.ends.map(flat);
      return { segment, from, to, left: Math.min(from[0], to[0]), right: Math.max(from[0], to[0]) };
    });
    lines.sort((a, b) => a.left - b.left);
    lines.forEach((first, i) => {
      for (let j = i + 1; j < lines.length && lines[j].left <= first.right; j++) {
        const second = lines[j];
        if (crossingShare(first.from, first.to, second.from, second.to) === undefined) continue;
        const key = String([...new Set([...first.segment.faces, ...second.segment.faces])].sort((a, b) => a - b));
        for (const [{ segment, from, to }, other] of [
          [first, second],
          [second, first],
        ]) {
          const share = crossingShare(from, to, other.from, other.to)!;
          const vertex = this.#vertexAt(key, segment.ends[0], segment.ends[1], share);
          if (!segment.stops.some((stop) => stop.vertex === vertex)) segment.stops.push({ vertex, share });
        }
      }
    });
  }
}
