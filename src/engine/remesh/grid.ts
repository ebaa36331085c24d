import * as bounds from '../../geometry/maths/bounds.ts';
import { add, scale, type Vec3 } from '../../geometry/maths/vec3.ts';

export const BRICK_SIDE = 4;
export const BRICK_CORNERS = BRICK_SIDE ** 3;
/** A bit for each corner of a brick. */
export const MASK_BYTES = BRICK_CORNERS / 8;

export interface Grid {
  /** In the model's units. */
  readonly voxelSize: number;
  /** Where corner (0, 0, 0) is in the model. */
  readonly origin: Vec3;
  /** Along each axis. */
  readonly bricks: Vec3;
}

/** Odd fractions of a voxel, since much of a CAD part would lie exactly on the planes of a grid that began at its box. */
const PHASE: Vec3 = [0.3819, 0.4142, 0.4337];

/** A grid with room for `margin` voxels around the box, and an empty brick beyond that. */
export function gridAround(box: bounds.Bounds, resolution: number, margin: number): Grid {
  const voxelSize = bounds.longestSide(box) / resolution;
  const padding = Math.ceil(margin) + BRICK_SIDE;
  const perAxis = (value: (axis: number) => number): Vec3 => [value(0), value(1), value(2)];
  return {
    voxelSize,
    origin: perAxis((axis) => box.min[axis] - (padding + PHASE[axis]) * voxelSize),
    bricks: perAxis((axis) => Math.ceil((bounds.size(box)[axis] / voxelSize + 2 * padding + 2) / BRICK_SIDE)),
  };
}

export const boxOf = ({ origin, bricks, voxelSize }: Grid): bounds.Bounds => ({
  min: origin,
  max: add(origin, scale(bricks, BRICK_SIDE * voxelSize)),
});

/** The grid coordinates of a corner, from its brick's key and its number within the brick. */
export function cornerOf({ bricks: [width, height] }: Grid, key: number, within: number): Vec3 {
  const along = (place: number, axis: number): number => BRICK_SIDE * place + ((within >> (2 * axis)) & 3);
  return [
    along(key % width, 0),
    along(Math.floor(key / width) % height, 1),
    along(Math.floor(key / width / height), 2),
  ];
}

export function toVoxels(
  { origin, voxelSize }: Omit<Grid, 'bricks'>,
  positions: Float32Array,
): Float32Array<ArrayBuffer> {
  const voxels = new Float32Array(positions.length);
  origin.forEach((start, axis) => {
    for (let i = axis; i < positions.length; i += 3) voxels[i] = (positions[i] - start) / voxelSize;
  });
  return voxels;
}
