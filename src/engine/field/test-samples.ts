import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { DEFAULT_MATERIAL } from '../../geometry/looks/material.ts';
import { EMPTY_MODEL, type Model } from '../../geometry/models/model.ts';
import { packSplats } from '../../geometry/splats/pack-splats.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';

const EMPTY: Model = { ...EMPTY_MODEL, materials: [DEFAULT_MATERIAL] };

/** At random on the unit sphere. `bias` above 1 crowds them towards its bottom. */
export function onSphere(count: number, bias = 1): Vec3[] {
  const random = seededRandom(count);
  return Array.from({ length: count }, () => {
    const [z, turn] = [2 * random() ** bias - 1, 2 * Math.PI * random()];
    return [Math.sqrt(1 - z * z) * Math.cos(turn), Math.sqrt(1 - z * z) * Math.sin(turn), z];
  });
}

/** Red where x is positive, and blue elsewhere. */
export function pointsModel(points: readonly Vec3[], normals?: readonly Vec3[]): Model {
  const positions = Float32Array.from(points.flat());
  const primitive = {
    kind: 'points',
    positions,
    indices: new Uint32Array(),
    normals: normals && Float32Array.from(normals.flat()),
    colors: Uint8Array.from(points.flatMap(([x]) => (x > 0 ? [255, 0, 0, 255] : [0, 0, 255, 255]))),
    material: 0,
    bounds: bounds.ofPositions(positions),
  } as const;
  return {
    ...EMPTY,
    primitives: [primitive],
    placements: [{ part: 0, primitive: 0, modelFromPrimitive: mat4.IDENTITY }],
  };
}

export interface Disc {
  readonly center: Vec3;
  readonly normal: Vec3;
  readonly opacity: number;
  /** The zeroth SH coefficients. */
  readonly dc: Vec3;
}

/** Flat splats, with a deviation of `radius` across their normals. */
export async function splatsModel(discs: readonly Disc[], radius: number): Promise<Model> {
  const each = (values: (disc: Disc) => readonly number[]): Float32Array => Float32Array.from(discs.flatMap(values));
  const block = {
    count: discs.length,
    positions: each(({ center }) => center),
    logScales: each(() => [radius, radius, radius / 10].map(Math.log)),
    rotations: each(({ normal }) => [1 + normal[2], ...vec3.cross([0, 0, 1], normal)]),
    opacities: each(({ opacity }) => [opacity]),
    dc: each(({ dc }) => dc),
  };
  return { ...EMPTY, splats: [await packSplats({ count: discs.length, shDegree: 0, blocks: [block] })] };
}
