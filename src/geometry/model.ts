import * as bounds from './bounds.ts';
import type { Light } from './light.ts';
import type { Mat4 } from './mat4.ts';
import type { EncodedImage, Material } from './material.ts';
import type { Primitive } from './mesh.ts';
import type { NamedCamera } from './named-camera.ts';
import type { Rig } from './rig.ts';
import type { Splats } from './splats.ts';

export type UpAxis = '+x' | '-x' | '+y' | '-y' | '+z' | '-z';

/** One use of a primitive. Several may share it. */
export interface Placement {
  readonly primitive: number;
  /** Also carries the offset of geometry far from the origin, whose stored positions are kept small. */
  readonly modelFromPrimitive: Mat4;
}

/** Everything that one asset holds, in the file's own coordinates. */
export interface Model {
  readonly primitives: readonly Primitive[];
  readonly placements: readonly Placement[];
  readonly materials: readonly Material[];
  readonly images: readonly EncodedImage[];
  readonly splats: readonly Splats[];
  readonly lights?: readonly Light[];
  readonly cameras?: readonly NamedCamera[];
  readonly rig?: Rig;
  /** The format's usual up axis, or the one that the file declares. */
  readonly upAxis: UpAxis;
  /** If the file declares its unit. */
  readonly millimetresPerUnit?: number;
  readonly warnings: readonly string[];
}

export const EMPTY_MODEL: Model = {
  primitives: [],
  placements: [],
  materials: [],
  images: [],
  splats: [],
  upAxis: '+y',
  warnings: [],
};

/** The box to frame and to fit by. Stray splats far from the rest are left out. */
export function framingBounds(model: Model): bounds.Bounds {
  const placed = model.placements.map(({ primitive, modelFromPrimitive }) =>
    bounds.transform(model.primitives[primitive].bounds, modelFromPrimitive),
  );
  return [...placed, ...model.splats.map((splats) => splats.coreBounds)].reduce(bounds.union, bounds.EMPTY);
}

export const hasTriangles = ({ primitives, placements }: Model): boolean =>
  placements.some(
    ({ primitive }) => primitives[primitive].kind === 'triangles' && primitives[primitive].indices.length > 0,
  );
