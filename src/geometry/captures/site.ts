/**
 * A site is a capture that is trained in blocks, after CityGaussian (Liu et al. 2024). A coarse model of all of it tells how
 * to cut space, and which photos see each block.
 */
import { pixelOf, principalPoint, type Camera } from '../cameras/camera.ts';
import { evenSample, sequence } from '../maths/arrays.ts';
import type { Bounds } from '../maths/bounds.ts';
import * as mat4 from '../maths/mat4.ts';
import * as vec3 from '../maths/vec3.ts';
import { subset } from '../splats/edit-splats.ts';
import type { SplatBlock, SplatStream } from '../splats/splats.ts';
import type { Correction } from './corrections.ts';
import type { FitSettings } from './fit-settings.ts';
import type { Dome } from './sky.ts';

export const MAX_BLOCKS = 1024;

/** Stands for infinity, which JSON and a GPU's floats lack. */
const FAR = 1e30;
export const ALL_SPACE: Bounds = { min: [-FAR, -FAR, -FAR], max: [FAR, FAR, FAR] };

/** A photo trains a block that fills this share of it. */
const LEAST_SHARE = 0.04;
/** What a photo sees is found on a grid of this many cells a side. */
const SIGHT_CELLS = 32;

const [MOST_SCORED, SCORED_WITHOUT_HOLDOUT] = [128, 8];

export interface SitePhoto {
  readonly name: string;
  /** As the coarse fit has corrected it. */
  readonly camera: Camera;
  /** Every block keeps to it, so that all agree on colours and places. */
  readonly correction: Correction;
  readonly isTested: boolean;
}

export interface SiteBlock {
  /** The cells of all blocks fill space without overlapping. */
  readonly cell: Bounds;
  /** Indices of the photos that it is fitted to. */
  readonly photos: readonly number[];
  readonly steps: number;
}

export interface Site {
  readonly settings: FitSettings;
  /** The usual distance from a camera to what it sees. */
  readonly distance: number;
  readonly dome: Dome;
  /** The most splats of one block. */
  readonly budget: number;
  readonly photos: readonly SitePhoto[];
  readonly blocks: readonly SiteBlock[];
}

export const isInCell = ({ min, max }: Bounds, [x, y, z]: vec3.Vec3): boolean =>
  x >= min[0] && x < max[0] && y >= min[1] && y < max[1] && z >= min[2] && z < max[2];

/** Cells with equally many of the points. Each cut goes across the axis along which most of its points spread furthest. */
export function cutCells(
  positions: Float64Array,
  count: number,
  cell = ALL_SPACE,
  members = sequence(positions.length / 3),
): Bounds[] {
  if (count === 1) return [cell];
  const sorted = [0, 1, 2].map((axis) => Float64Array.from(members, (point) => positions[3 * point + axis]).sort());
  const at = (axis: number, share: number): number => sorted[axis][Math.floor(share * members.length)] ?? 0;
  const spreads = sorted.map((_, axis) => at(axis, 0.9) - at(axis, 0.1));
  const [axis, before] = [spreads.indexOf(Math.max(...spreads)), count >> 1];
  const cut = Math.min(cell.max[axis], Math.max(cell.min[axis], at(axis, before / count)));
  const moved = (corner: vec3.Vec3): vec3.Vec3 => vec3.at(corner.with(axis, cut), 0);
  const on = (isBefore: boolean): Uint32Array<ArrayBuffer> =>
    members.filter((point) => positions[3 * point + axis] < cut === isBefore);
  return [
    ...cutCells(positions, before, { ...cell, max: moved(cell.max) }, on(true)),
    ...cutCells(positions, count - before, { ...cell, min: moved(cell.min) }, on(false)),
  ];
}

export interface BlocksTask {
  /** Of some of the coarse model's solid splats, without the sky. */
  readonly positions: Float64Array;
  readonly photos: readonly Pick<SitePhoto, 'camera' | 'isTested'>[];
  readonly count: number;
}

/** A photo belongs to the blocks whose points are the nearest in enough of it, and to the block that it was taken in. */
export function planBlocks({ positions, photos, count }: BlocksTask): Omit<SiteBlock, 'steps'>[] {
  const blocks = cutCells(positions, count).map((cell) => ({ cell, photos: [] as number[] }));
  const points = Array.from({ length: positions.length / 3 }, (_, point) => vec3.at(positions, point));
  const blockOf = points.map((point) => blocks.findIndex(({ cell }) => isInCell(cell, point)));
  for (const [index, { camera, isTested }] of photos.entries()) {
    if (isTested) continue;
    const viewFromWorld = mat4.invert(camera.worldFromView);
    const [depths, nearest] = [
      new Float64Array(SIGHT_CELLS ** 2).fill(Infinity),
      new Int32Array(SIGHT_CELLS ** 2).fill(-1),
    ];
    for (const [point, position] of points.entries()) {
      const inView = mat4.transformPoint(viewFromWorld, position);
      if (inView[2] < camera.near) continue;
      const [xPx, yPx] = pixelOf(camera, inView);
      const [x, y] = [xPx / camera.width, yPx / camera.height];
      const at = Math.floor(y * SIGHT_CELLS) * SIGHT_CELLS + Math.floor(x * SIGHT_CELLS);
      if (x >= 0 && x < 1 && y >= 0 && y < 1 && inView[2] < depths[at])
        [depths[at], nearest[at]] = [inView[2], blockOf[point]];
    }
    const filled = blocks.map(() => 0);
    for (const block of nearest) if (block >= 0) filled[block]++;
    const least = Math.max(1, LEAST_SHARE * filled.reduce((sum, each) => sum + each));
    for (const [block, { cell, photos: own }] of blocks.entries())
      if (filled[block] >= least || isInCell(cell, mat4.column(camera.worldFromView, 3))) own.push(index);
  }
  return blocks;
}

/** Whether a splat at this place, which reaches so far, may show in any of the cameras. */
export function sightOf(cameras: readonly Camera[]): (position: vec3.Vec3, reach: number) => boolean {
  const views = cameras.map((camera) => {
    const [cx, cy] = principalPoint(camera);
    const [across, down] = [Math.max(cx, camera.width - cx) / camera.fx, Math.max(cy, camera.height - cy) / camera.fy];
    return { m: mat4.invert(camera.worldFromView), across, down, slack: Math.hypot(1, across, down) };
  });
  return ([x, y, z], reach) =>
    views.some(({ m, across, down, slack }) => {
      const depth = m[2] * x + m[6] * y + m[10] * z + m[14];
      return (
        depth > 0 &&
        Math.abs(m[0] * x + m[4] * y + m[8] * z + m[12]) < across * depth + slack * reach &&
        Math.abs(m[1] * x + m[5] * y + m[9] * z + m[13]) < down * depth + slack * reach
      );
    });
}

export type HeldSplats = SplatStream & { readonly blocks: readonly SplatBlock[] };

/** Those splats of the streams that `isKept` agrees to. It is told how far each reaches, and its opacity. */
export async function splatsWhere(
  streams: AsyncIterable<SplatStream> | Iterable<SplatStream>,
  isKept: (position: vec3.Vec3, reach: number, opacity: number) => boolean,
): Promise<HeldSplats> {
  const kept = { count: 0, shDegree: 0 as SplatStream['shDegree'], blocks: [] as SplatBlock[] };
  for await (const { blocks, shDegree } of streams) {
    kept.shDegree = shDegree;
    for await (const block of blocks) {
      const reachOf = (row: number): number => 4 * Math.exp(Math.max(...vec3.at(block.logScales, row)));
      const rows = sequence(block.count).filter((row) =>
        isKept(vec3.at(block.positions, row), reachOf(row), block.opacities[row]),
      );
      if (rows.length > 0) kept.blocks.push(subset(block, rows));
      kept.count += rows.length;
    }
  }
  return kept;
}

/** The indices of the photos that a site is scored on: those that are held out, or without any, a few of the others. */
export function scoredPhotos({ photos }: Site): number[] {
  const tested = photos.flatMap(({ isTested }, index) => (isTested ? index : []));
  return tested.length > 0 ? evenSample(tested, MOST_SCORED) : evenSample([...photos.keys()], SCORED_WITHOUT_HOLDOUT);
}
