export const REMESH_MODES = ['solid', 'shell'] as const;
export type RemeshMode = (typeof REMESH_MODES)[number];

export interface RemeshSettings {
  /** Voxels along the longest side. */
  readonly resolution: number;
  /** Solid: the outer surface. Shell: both sides of every surface. */
  readonly mode: RemeshMode;
  /** In voxels: of a shell's wall, and of a solid's sheets and wires. */
  readonly thickness: number;
  /** Simplify to at most this many triangles. */
  readonly faces?: number;
}

/** The thickness is just over a voxel's diagonal, the least at which even a wire stays in one piece. */
export const DEFAULT_REMESH_SETTINGS: RemeshSettings = { resolution: 256, mode: 'solid', thickness: 1.75 };

export const REMESH_RANGES = {
  resolution: { min: 4, max: 2048, whole: true },
  // A wall thinner than a voxel can pass between the corners of the grid.
  thickness: { min: 1, max: 32, whole: false },
  faces: { min: 4, max: 1_000_000_000, whole: true },
} as const;

/** Fills in the defaults. Throws a RangeError that names the setting at fault. */
export function completeRemeshSettings(given: Partial<RemeshSettings>): RemeshSettings {
  const defaults = DEFAULT_REMESH_SETTINGS;
  const { resolution = defaults.resolution, mode = defaults.mode, thickness = defaults.thickness, faces } = given;
  if (!REMESH_MODES.includes(mode)) throw new RangeError(`mode must be solid or shell, not ${mode}`);
  const settings = { resolution, mode, thickness, ...(faces === undefined ? {} : { faces }) };
  for (const name of ['resolution', 'thickness', 'faces'] as const) {
    const value = settings[name];
    const { min, max, whole } = REMESH_RANGES[name];
    if (value === undefined || ((whole ? Number.isInteger : Number.isFinite)(value) && value >= min && value <= max))
      continue;
    throw new RangeError(`${name} must be a ${whole ? 'whole ' : ''}number from ${min} to ${max}, not ${value}`);
  }
  return settings;
}
