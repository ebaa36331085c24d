/** What the reader makes of objects, before it is known which of them are shown and which only cut others. */
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { elementCount, type Primitive } from '../../geometry/meshes/mesh.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { PartTexture } from './part.ts';

/** Triangles of one look. The primitive has no material yet. */
export interface Patch {
  readonly primitive: Primitive;
  /** 0xRRGGBB, if it is all of one colour. */
  readonly color?: number;
  readonly texture?: PartTexture;
}

/** One body, whose positions are stored less `origin`. */
export interface PatchedMesh {
  readonly patches: readonly Patch[];
  readonly origin: Vec3;
}

/** One use of an object that holds several bodies. */
export interface Component {
  readonly name: string | undefined;
}

/** One use of a body. */
export interface Piece extends PatchedMesh {
  readonly name: string | undefined;
  readonly transform: mat4.Mat4;
  /** From the outside in. */
  readonly within?: readonly Component[];
}

export const trianglesIn = (pieces: readonly Piece[]): number =>
  pieces.flatMap(({ patches }) => patches).reduce((sum, { primitive }) => sum + elementCount(primitive), 0);

export const boundsOf = ({ patches, origin, transform }: Piece): bounds.Bounds =>
  bounds.transform(
    patches.map(({ primitive }) => primitive.bounds).reduce(bounds.union, bounds.EMPTY),
    mat4.multiply(transform, mat4.translation(origin)),
  );
