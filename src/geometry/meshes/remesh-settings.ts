import { APPEARANCES, type Appearance } from '../looks/appearance.ts';
import type { Vec3 } from '../maths/vec3.ts';

export const REMESH_MODES = ['solid', 'shell'] as const;
export type RemeshMode = (typeof REMESH_MODES)[number];

/** Lengths are in voxels. `docs/reference/remesh.md` describes each. */
export interface RemeshSettings {
  /** Voxels along the longest side. */
  readonly resolution: number;
  /** Solid: the outer surface. Shell: both sides of every surface. */
  readonly mode: RemeshMode;
  /** Of a shell's wall, and of a solid's sheets and wires. */
  readonly thickness: number;
  /** Simplify to at most this many triangles. */
  readonly faces?: number;
  /** Merge flat regions, moving the surface by at most a tenth of a voxel. */
  readonly merge?: boolean;
  /** Write quads to the formats that have them. */
  readonly quads?: boolean;
  /** What is kept of the source's look. By default `auto`. */
  readonly appearance?: Appearance;
  /** The widest hole or crack that is closed. Without it, each hole is judged by the part around it. */
  readonly gap?: number;
  /** Outwards. */
  readonly offset?: number;
  /** The wall that is left when the solid is made hollow. */
  readonly hollow?: number;
  /** The width of the holes that let a cavity drain. 0 leaves it sealed. */
  readonly drain?: number;
  /** Points of the surface, in the coordinates of the source's file, that each get a drain hole. */
  readonly drainAt?: readonly Vec3[];
  /** The share of the height that is cut off the bottom. */
  readonly cut?: number;
  /** Parts with less than this share of the largest one's volume are dropped. */
  readonly minPart?: number;
  /** The part nearest to each of these points, in the coordinates of the source's file, is dropped. */
  readonly drop?: readonly Vec3[];
  /** Join the pieces that are left by struts. */
  readonly join?: boolean;
}

/** The thickness is just over a voxel's diagonal, the least at which even a wire stays in one piece. */
export const DEFAULT_REMESH_SETTINGS: RemeshSettings = { resolution: 256, mode: 'solid', thickness: 1.75 };
/** A wall up to this thick is found by visiting every corner within it. A thicker one is grown from a thin one. */
export const MAX_VISITED_THICKNESS = 32;
export const DEFAULT_DRAIN = 4;
const MAX_DROPPED_PARTS = 256;
/** As in `shaders/remesh/cutters.wesl`. */
export const MAX_DRAINS = 64;

export interface RemeshRange {
  readonly min: number;
  readonly max: number;
  readonly whole?: boolean;
  /** Whether 0, which turns it off, is allowed too. */
  readonly orZero?: boolean;
}

export const REMESH_RANGES = {
  resolution: { min: 4, max: 2048, whole: true },
  // A wall thinner than a voxel can pass between the corners of the grid.
  thickness: { min: 1, max: 1024 },
  faces: { min: 4, max: 1_000_000_000, whole: true },
  gap: { min: 0, max: 2048 },
  offset: { min: -512, max: 512 },
  // The two sides of a wall or a hole must not share a cell.
  hollow: { min: 2, max: 1024, orZero: true },
  drain: { min: 2, max: 512, orZero: true },
  cut: { min: 0, max: 0.95 },
  minPart: { min: 0, max: 1 },
} as const satisfies Record<string, RemeshRange>;

function checkNumber(name: string, value: number, { min, max, whole, orZero }: RemeshRange): void {
  if ((whole ? Number.isInteger : Number.isFinite)(value) && value >= min && value <= max) return;
  if (orZero && value === 0) return;
  const expected = `${orZero ? '0 or ' : ''}a ${whole ? 'whole ' : ''}number from ${min} to ${max}`;
  throw new RangeError(`${name} must be ${expected}, not ${value}`);
}

const isPoint = (point: unknown): boolean => Array.isArray(point) && point.length === 3 && point.every(Number.isFinite);

function checkPoints(name: string, points: unknown, most: number): void {
  if (!Array.isArray(points) || points.length > most || !points.every(isPoint))
    throw new RangeError(`${name} must be a list of at most ${most} points, each [x, y, z]`);
}

/** Fills in the defaults, and leaves out what is turned off. Throws a RangeError that names the setting at fault. */
export function completeRemeshSettings(given: Partial<RemeshSettings>): RemeshSettings {
  const defaults = DEFAULT_REMESH_SETTINGS;
  const { resolution = defaults.resolution, mode = defaults.mode, thickness = defaults.thickness } = given;
  const { faces, quads = false, gap, offset, hollow, drain, cut, minPart, drop = [], appearance = 'auto' } = given;
  const { drainAt = [], join = false, merge = false } = given;
  if (!REMESH_MODES.includes(mode)) throw new RangeError(`mode must be solid or shell, not ${mode}`);
  for (const [name, range] of Object.entries(REMESH_RANGES)) {
    const value = given[name as keyof typeof REMESH_RANGES];
    if (value !== undefined) checkNumber(name, value, range);
  }
  if (!APPEARANCES.includes(appearance))
    throw new RangeError(`appearance must be one of ${APPEARANCES.join(', ')}, not ${appearance}`);
  for (const [name, value] of Object.entries({ quads, merge, join }))
    if (typeof value !== 'boolean') throw new RangeError(`${name} must be true or false`);
  checkPoints('drop', drop, MAX_DROPPED_PARTS);
  checkPoints('drainAt', drainAt, MAX_DRAINS);
  if (quads && merge) throw new RangeError('quads cannot go with merge, since merging gives triangles');
  if (quads && faces !== undefined)
    throw new RangeError('quads cannot go with faces, since simplifying gives triangles');
  if (drain && !hollow) throw new RangeError('drain needs hollow');
  if (drainAt.length > 0 && (!hollow || drain === 0)) throw new RangeError('drainAt needs hollow, and a drain above 0');

  const solidOnly = {
    ...(gap !== undefined && { gap }),
    ...(offset ? { offset } : {}),
    ...(hollow ? { hollow, drain: drain ?? DEFAULT_DRAIN, ...(drainAt.length > 0 && { drainAt }) } : {}),
  };
  const [misplaced] = mode === 'shell' ? Object.keys(solidOnly) : [];
  if (misplaced) throw new RangeError(`${misplaced} needs solid mode`);
  return {
    resolution,
    mode,
    thickness,
    ...solidOnly,
    ...(faces !== undefined && { faces }),
    ...(quads && { quads }),
    ...(merge && { merge }),
    ...(appearance !== 'auto' && { appearance }),
    ...(cut ? { cut } : {}),
    ...(minPart ? { minPart } : {}),
    ...(drop.length > 0 && { drop }),
    ...(join && { join }),
  };
}
