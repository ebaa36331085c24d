import * as bounds from '../maths/bounds.ts';
import type { Light } from '../looks/light.ts';
import { multiply, type Mat4 } from '../maths/mat4.ts';
import type { Vec3 } from '../maths/vec3.ts';
import type { EncodedImage, Material } from '../looks/material.ts';
import type { Primitive } from '../meshes/mesh.ts';
import type { NamedCamera } from '../cameras/named-camera.ts';
import { ONE_PART, type Part, type PartId } from './parts.ts';
import type { Provenance } from './provenance.ts';
import type { Rig } from '../animation/rig.ts';
import type { SplatLevels } from '../splats/splat-levels.ts';
import type { Splats } from '../splats/splats.ts';

export type UpAxis = '+x' | '-x' | '+y' | '-y' | '+z' | '-z';

export const directionOf = ([sign, name]: UpAxis): Vec3 => {
  const along = (axis: string): number => (axis === name ? Number(`${sign}1`) : 0);
  return [along('x'), along('y'), along('z')];
};

/** One use of a primitive. Several may share it. */
export interface Placement {
  readonly primitive: number;
  /** Also carries the offset of geometry far from the origin, whose stored positions are kept small. */
  readonly modelFromPrimitive: Mat4;
  readonly part: PartId;
}

/** Another set of materials that the file offers, as with glTF's KHR_materials_variants. */
export interface Variant {
  readonly name: string;
  /** By primitive, for those that it changes. */
  readonly materials: Readonly<Record<number, number>>;
}

/** Everything that one asset holds, in the file's own coordinates. */
export interface Model {
  /** At least one. */
  readonly parts: readonly Part[];
  readonly primitives: readonly Primitive[];
  readonly placements: readonly Placement[];
  readonly materials: readonly Material[];
  readonly images: readonly EncodedImage[];
  readonly splats: readonly Splats[];
  /** Of a streamed model, whose `splats` are empty. */
  readonly levels?: SplatLevels;
  readonly lights?: readonly Light[];
  readonly cameras?: readonly NamedCamera[];
  readonly rig?: Rig;
  readonly variants?: readonly Variant[];
  /** The format's usual up axis, or the one that the file declares. */
  readonly upAxis: UpAxis;
  /** If the file declares its unit. */
  readonly millimetresPerUnit?: number;
  /** The unit that the format prescribes, but that many of its files ignore. Only a scene with a unit goes by it. */
  readonly usualMillimetresPerUnit?: number;
  /** If its file has exact surfaces: how far its triangles may lie from those, in millimetres. */
  readonly tolerance?: number;
  readonly provenance?: Provenance;
  readonly warnings: readonly string[];
}

export const EMPTY_MODEL: Model = {
  parts: ONE_PART,
  primitives: [],
  placements: [],
  materials: [],
  images: [],
  splats: [],
  upAxis: '+y',
  warnings: [],
};

/** With its meshes put through a transform. */
export const movedModel = (model: Model, transform: Mat4): Model => ({
  ...model,
  parts: model.parts.map((each) => ({ ...each, modelFromPart: multiply(transform, each.modelFromPart) })),
  placements: model.placements.map((each) => ({
    ...each,
    modelFromPrimitive: multiply(transform, each.modelFromPrimitive),
  })),
});

/** The figures of its splats, whether they are streamed or not. */
export const splatSetsOf = ({ splats, levels }: Model): readonly (Splats | SplatLevels)[] =>
  levels ? [levels] : splats;

/** The box to frame and to fit by. Stray splats far from the rest are left out. */
export function framingBounds(model: Model): bounds.Bounds {
  const placed = model.placements.map(({ primitive, modelFromPrimitive }) =>
    bounds.transform(model.primitives[primitive].bounds, modelFromPrimitive),
  );
  return [...placed, ...splatSetsOf(model).map((set) => set.coreBounds)].reduce(bounds.union, bounds.EMPTY);
}

export const hasTriangles = ({ primitives, placements }: Model): boolean =>
  placements.some(
    ({ primitive }) => primitives[primitive].kind === 'triangles' && primitives[primitive].indices.length > 0,
  );
