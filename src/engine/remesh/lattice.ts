import * as vec3 from '../../geometry/maths/vec3.ts';
import { planeOnGrid, type Plane } from './cutters.ts';
import { boxOf, type Grid } from './grid.ts';

/** The points that a result's vertices may take: the struct `Lattice` of `solid.wesl`. */
export type Lattice = {
  readonly base: vec3.Vec3;
  readonly step: number;
  readonly shift: vec3.Vec3;
  readonly stepsPerVoxel: number;
  readonly basePlane: readonly number[];
};

/** Lattice points to a voxel, at least, where single precision allows. */
const FINENESS = 256;

/** The step is a power of two, which keeps round coordinates exact. */
export function latticeOn(grid: Grid, basePlane?: Plane): Lattice {
  const { origin, voxelSize } = grid;
  const largest = Math.max(...[...origin, ...boxOf(grid).max].map(Math.abs));
  const step = 2 ** Math.floor(Math.log2(Math.max(voxelSize / FINENESS, largest * 2 ** -20)));
  const inSteps = vec3.scale(origin, 1 / step);
  const base = vec3.at(inSteps.map(Math.floor), 0);
  return {
    base,
    step,
    shift: vec3.subtract(inSteps, base),
    stepsPerVoxel: voxelSize / step,
    basePlane: planeOnGrid(grid, basePlane),
  };
}
