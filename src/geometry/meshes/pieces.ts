import type { Bounds } from '../maths/bounds.ts';
import type { TriangleMesh } from './mesh.ts';

/** The primitives of a model as one mesh for the simplifier. Each is a piece, with a range of the vertices. */
export interface Pieces extends TriangleMesh {
  readonly bounds: Bounds;
  /** Where each piece's vertices start, and where the last one's end. */
  readonly starts: readonly number[];
  /** How many times each is placed. */
  readonly copies: readonly number[];
  /** `rowWidth` numbers per vertex, each weighted by how much a change in it shows. */
  readonly rows: Float32Array<ArrayBuffer>;
  readonly rowWidth: number;
  /** Where vertices at one position differ in this many first numbers, there is a seam to keep. */
  readonly seamWidth: number;
}

/** What is left of `Pieces`. */
export interface KeptFaces {
  readonly indices: Uint32Array<ArrayBuffer>;
  /** For each vertex that `indices` names, its number before. They ascend. */
  readonly origins: Uint32Array<ArrayBuffer>;
}
