import type { Vec3 } from '../maths/vec3.ts';

/** Values at every corner of a box of voxels, with x fastest. */
export interface DenseGrid {
  /** Corners along x, y and z. */
  readonly size: Vec3;
  /** Where the first corner is in the model. */
  readonly origin: Vec3;
  /** In the model's units. */
  readonly voxelSize: number;
}

export const cornerCount = ({ size }: Pick<DenseGrid, 'size'>): number => size[0] * size[1] * size[2];

/** Voxels along the longest side of a mesh's distance field. */
export const DEFAULT_FIELD_RESOLUTION = 128;
