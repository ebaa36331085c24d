import { Growable } from '../../formats/bytes/growable.ts';
import { sequence } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { triangleArea } from '../../geometry/meshes/normals.ts';
import { firstAtSamePosition, nextCorner } from '../../geometry/meshes/topology.ts';

/** How a face takes its look from its source. */
export const STYLE = {
  /** It is its source, or a piece of that. */
  own: 0,
  /** It fills a hole beside its source or coats that, and is shaded flat or smooth. */
  flat: 1,
  smooth: 2,
  /** It closes a cut, in one colour of its source. */
  cap: 3,
  /** It closes a hole only while inside and outside are told apart. */
  scaffold: 4,
} as const;

export type Style = (typeof STYLE)[keyof typeof STYLE];

/** What a new face inherits. */
export interface Look {
  /** A triangle of the model that is being edited. */
  readonly source: number;
  readonly style: Style;
}

const REMOVED = 0xffffffff;

/**
 * Triangles that are edited in place. Vertices count by number, so two may share a position. A removed face keeps its
 * number until `compact`, which each step of a repair calls when it is done.
 */
export class EditMesh implements TriangleMesh {
  /** The longest side that it had at first. */
  readonly size: number;
  /** Two steps of single precision at its largest coordinate. */
  readonly rounding: number;
  readonly #positions = new Growable(Float32Array);
  readonly #indices = new Growable(Uint32Array);
  readonly #sources = new Growable(Uint32Array);
  readonly #styles = new Growable(Uint32Array);
  readonly #cleared = new Growable(Uint32Array);
  #views: TriangleMesh | undefined;
  #around: Uint32Array | undefined;

  /** Equal positions are merged. */
  constructor(
    { positions, indices }: TriangleMesh,
    sources: Uint32Array = sequence(indices.length / 3),
    styles = new Uint32Array(sources.length),
  ) {
    const box = bounds.ofPositions(positions);
    this.size = bounds.longestSide(box);
    this.rounding = this.size && 2 ** -22 * Math.max(...[...box.min, ...box.max].map(Math.abs));
    this.#positions.append(positions);
    this.#indices.append(indices);
    this.#sources.append(sources);
    this.#styles.append(styles);
    this.#cleared.append(new Uint32Array(sources.length));
    this.weld();
  }

  /** Both arrays are views, which are good until a vertex or a face is added. */
  get positions(): Float32Array<ArrayBuffer> {
    return this.#viewed().positions;
  }

  get indices(): Uint32Array<ArrayBuffer> {
    return this.#viewed().indices;
  }

  get sources(): Uint32Array {
    return this.#sources.values;
  }

  get styles(): Uint32Array {
    return this.#styles.values;
  }

  /** By face, 1 if it is known to cross none of the others that have a 1. A face that changes loses that. */
  get cleared(): Uint32Array {
    return this.#cleared.values;
  }

  get vertexCount(): number {
    return this.#positions.length / 3;
  }

  get faceCount(): number {
    return this.#sources.length;
  }

  /**
   * By corner, the next corner at which the same edge starts, in either direction. Following these leads round all the
   * faces of an edge. An open edge's corner leads to itself.
   */
  get around(): Uint32Array {
    return (this.#around ??= linkCorners(this.indices, this.vertexCount));
  }

  point(vertex: number): Vec3 {
    return vec3.at(this.positions, vertex);
  }

  cornersOf(face: number): Vec3 {
    return vec3.at(this.indices, face);
  }

  lookOf(face: number): Look {
    return { source: this.sources[face], style: this.styles[face] as Style };
  }

  /** The two ends of the edge that starts at a corner, and the face's third vertex. */
  fromCorner(corner: number): Vec3 {
    const [{ indices }, next] = [this, nextCorner(corner)];
    return [indices[corner], indices[next], indices[nextCorner(next)]];
  }

  areaOf(face: number): number {
    const { positions, indices } = this;
    return triangleArea(positions, indices[3 * face], indices[3 * face + 1], indices[3 * face + 2]);
  }

  /** Of unit length, or zero if the face has no area. */
  normalOf(face: number): Vec3 {
    const [a, b, c] = this.cornersOf(face).map((vertex) => this.point(vertex));
    return vec3.normalize(vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a)));
  }

  addVertex(point: Vec3): number {
    this.#positions.append(point);
    this.#views = undefined;
    return this.vertexCount - 1;
  }

  /** The faces at it must not be `cleared`. */
  moveVertex(vertex: number, to: Vec3): void {
    this.positions.set(to, 3 * vertex);
  }

  addFace(corners: ArrayLike<number>, { source, style }: Look): number {
    this.#indices.append(corners);
    this.#sources.push(source);
    this.#styles.push(style);
    this.#cleared.push(0);
    this.#views = this.#around = undefined;
    return this.faceCount - 1;
  }

  setCorner(corner: number, vertex: number): void {
    this.indices[corner] = vertex;
    this.cleared[faceOf(corner)] = 0;
    this.#around = undefined;
  }

  flip(face: number): void {
    const [, second, third] = this.cornersOf(face);
    this.setCorner(3 * face + 1, third);
    this.setCorner(3 * face + 2, second);
  }

  /** Cuts a face in two, at a vertex on the edge that starts at a corner. */
  splitAt(corner: number, vertex: number): void {
    const [, end, apex] = this.fromCorner(corner);
    this.setCorner(nextCorner(corner), vertex);
    this.addFace([vertex, end, apex], this.lookOf(faceOf(corner)));
  }

  remove(face: number): void {
    this.sources[face] = REMOVED;
  }

  removeWhere(isMeant: (face: number) => unknown): void {
    const { sources } = this;
    for (let face = 0; face < sources.length; face++) if (isMeant(face)) sources[face] = REMOVED;
    this.compact();
  }

  /** Closes the gaps that removed faces leave. Faces with a vertex twice go too, which opens no edge. */
  compact(): void {
    const { indices, sources, styles, cleared } = this;
    let count = 0;
    for (let face = 0; face < sources.length; face++) {
      const a = indices[3 * face];
      const b = indices[3 * face + 1];
      const c = indices[3 * face + 2];
      if (sources[face] === REMOVED || a === b || b === c || c === a) continue;
      indices[3 * count] = a;
      indices[3 * count + 1] = b;
      indices[3 * count + 2] = c;
      sources[count] = sources[face];
      cleared[count] = cleared[face];
      styles[count++] = styles[face];
    }
    if (count === sources.length) return;
    this.#indices.length = 3 * count;
    this.#sources.length = this.#styles.length = this.#cleared.length = count;
    this.#views = this.#around = undefined;
  }

  /** Puts other vertices in the place of each, and compacts. */
  replaceVertices(newFromOld: Uint32Array): void {
    const { indices, cleared } = this;
    for (let corner = 0; corner < indices.length; corner++) {
      if (indices[corner] === newFromOld[indices[corner]]) continue;
      indices[corner] = newFromOld[indices[corner]];
      cleared[faceOf(corner)] = 0;
      this.#around = undefined;
    }
    this.compact();
  }

  /** Merges equal positions, as a reader of the file will. */
  weld(): void {
    this.replaceVertices(firstAtSamePosition(this.positions));
  }

  /** Gives the function that brings back the present faces. No vertex may be moved in between. */
  save(): () => void {
    const lists = [this.#indices, this.#sources, this.#styles, this.#cleared];
    const copies = lists.map(({ values }) => values.slice());
    return () => {
      for (const [i, list] of lists.entries()) {
        list.length = 0;
        list.append(copies[i]);
      }
      this.#views = this.#around = undefined;
    };
  }

  #viewed(): TriangleMesh {
    return (this.#views ??= { positions: this.#positions.values, indices: this.#indices.values });
  }
}

export const faceOf = (corner: number): number => Math.floor(corner / 3);

function linkCorners(indices: Uint32Array, vertexCount: number): Uint32Array {
  // A list through the corners, of those whose edges have the same lower vertex.
  const [heads, nexts] = [new Int32Array(vertexCount).fill(-1), new Int32Array(indices.length)];
  for (let corner = 0; corner < indices.length; corner++) {
    const lower = Math.min(indices[corner], indices[nextCorner(corner)]);
    nexts[corner] = heads[lower];
    heads[lower] = corner;
  }
  const around = new Uint32Array(indices.length);
  const [seenFrom, firstTo] = [new Int32Array(vertexCount).fill(-1), new Uint32Array(vertexCount)];
  for (let lower = 0; lower < vertexCount; lower++) {
    for (let corner = heads[lower]; corner >= 0; corner = nexts[corner]) {
      const higher = Math.max(indices[corner], indices[nextCorner(corner)]);
      if (seenFrom[higher] === lower) around[corner] = around[firstTo[higher]];
      else firstTo[higher] = corner;
      seenFrom[higher] = lower;
      around[firstTo[higher]] = corner;
    }
  }
  return around;
}
