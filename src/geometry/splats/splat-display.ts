/** Each splat as it was trained, as a dot at its centre, as a ring at two standard deviations, or grey by depth. */
export const SPLAT_VIEWS = ['color', 'centers', 'rings', 'depth'] as const;
export type SplatViewMode = (typeof SPLAT_VIEWS)[number];

/** `auto` is `antialiased` for the files that say they were trained so, and `classic` for the others. */
export const SPLAT_FILTERS = ['auto', 'classic', 'antialiased', 'mip'] as const;
export type SplatFilter = (typeof SPLAT_FILTERS)[number];

/** The struct of that name in `shaders/splats/flatten.wesl`. */
export type LowPass = {
  /** Added to both variances on screen, in square pixels. */
  readonly dilation: number;
  /** Whether opacity is scaled by sqrt(det before / det after). */
  readonly keepsMass: boolean;
};

export const LOW_PASSES: Readonly<Record<Exclude<SplatFilter, 'auto'>, LowPass>> = {
  classic: { dilation: 0.3, keepsMass: false },
  antialiased: { dilation: 0.3, keepsMass: true },
  mip: { dilation: 0.1, keepsMass: true },
};
