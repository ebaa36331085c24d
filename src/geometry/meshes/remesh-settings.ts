import { APPEARANCES, type Appearance } from '../looks/appearance.ts';
import type { Vec3 } from '../maths/vec3.ts';

export const REMESH_MODES = ['solid', 'shell'] as const;
export type RemeshMode = (typeof REMESH_MODES)[number];

/** Lengths are in voxels. `docs/remesh.md` describes each. */
export interface RemeshSettings {
  /** Voxels along the longest side. */
  readonly resolution: number;
  /** Solid: the outer surface. Shell: both sides of every surface. */
  readonly mode: RemeshMode;
  /** Of a shell's wall, and of a solid's sheets and wires. */
  readonly thickness: number;
  /** Simplify to at most this many triangles. */
  readonly faces?: number;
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
  /** The share of the height that is cut off the bottom. */
  readonly cut?: number;
  /** Parts with less than this share of the largest one's volume are dropped. */
  readonly minPart?: number;
  /** The part nearest to each of these points, in the coordinates of the source's file, is dropped. */
  readonly drop?: readonly Vec3[];
}

/** The thickness is just over a voxel's diagonal, the least at which even a wire stays in one piece. */
export const DEFAULT_REMESH_SETTINGS: RemeshSettings = { resolution: 256, mode: 'solid', thickness: 1.75 };
export const DEFAULT_DRAIN = 4;
const MAX_DROPPED_PARTS = 256;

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
  thickness: { min: 1, max: 32 },
  faces: { min: 4, max: 1_000_000_000, whole: true },
  gap: { min: 0, max: 2048 },
  offset: { min: -16, max: 16 },
  // The two sides of a wall or a hole must not share a cell.
  hollow: { min: 2, max: 16, orZero: true },
  drain: { min: 2, max: 32, orZero: true },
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

/** Fills in the defaults, and leaves out what is turned off. Throws a RangeError that names the setting at fault. */
export function completeRemeshSettings(given: Partial<RemeshSettings>): RemeshSettings {
  const defaults = DEFAULT_REMESH_SETTINGS;
  const { resolution = defaults.resolution, mode = defaults.mode, thickness = defaults.thickness } = given;
  const { faces, quads = false, gap, offset, hollow, drain, cut, minPart, drop = [], appearance = 'auto' } = given;
  if (!REMESH_MODES.includes(mode)) throw new RangeError(`mode must be solid or shell, not ${mode}`);
  for (const [name, range] of Object.entries(REMESH_RANGES)) {
    const value = given[name as keyof typeof REMESH_RANGES];
    if (value !== undefined) checkNumber(name, value, range);
  }
  if (!APPEARANCES.includes(appearance))
    throw new RangeError(`appearance must be one of ${APPEARANCES.join(', ')}, not ${appearance}`);
  if (typeof quads !== 'boolean') throw new RangeError('quads must be true or false');
  if (!Array.isArray(drop) || drop.length > MAX_DROPPED_PARTS || !drop.every(isPoint))
    throw new RangeError(`drop must be a list of at most ${MAX_DROPPED_PARTS} points, each [x, y, z]`);
  if (quads && faces !== undefined)
    throw new RangeError('quads cannot go with faces, since simplifying gives triangles');
  if (drain && !hollow) throw new RangeError('drain needs hollow');

  const solidOnly = {
    ...(gap !== undefined && { gap }),
    ...(offset ? { offset } : {}),
    ...(hollow ? { hollow, drain: drain ?? DEFAULT_DRAIN } : {}),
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
    ...(appearance !== 'auto' && { appearance }),
    ...(cut ? { cut } : {}),
    ...(minPart ? { minPart } : {}),
    ...(drop.length > 0 && { drop }),
  };
}
