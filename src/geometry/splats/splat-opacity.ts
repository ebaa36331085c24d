/**
 * A splat that stands for several merged ones can have an opacity above 1. It is drawn with an opaque core, just large
 * enough for it to cover that many times as much as a splat of opacity 1. `shaders/splats/opacity.wesl` does the same.
 */

/** As far as splat-transform, which makes such splats, stores and draws them. */
export const MAX_OPACITY = 1.5625;

/** Standard deviations from the centre at which a splat ends, with or without a core. */
const REACH = 3;

/** The core's radius as a share of the reach. What a splat covers is a quadratic in it, and this is the root. */
const coreShare = (opacity: number): number => Math.sqrt(0.5095 ** 2 + 0.5399 * (opacity - 1)) - 0.5095;

/** How much a splat hides at this many standard deviations from its centre. Its falloff is squeezed around any core. */
export function strengthAt(opacity: number, deviations: number): number {
  const core = opacity > 1 ? coreShare(opacity) : 0;
  const beyond = Math.max(0, deviations - REACH * core) / (1 - core);
  return Math.min(1, opacity) * Math.exp(-(beyond ** 2) / 2);
}

/** The even codes from here on stand for opacities above 1, so a reader that knows nothing of cores gets nearly 1. */
const FIRST_CORE_CODE = 65024;
const CORE_STEP = (MAX_OPACITY - 1) / 256;

/** As 16 bits. From 0 to 1 they count in steps of 1/65535, but for the last 1%, where the steps are twice that. */
export function packOpacity(opacity: number): number {
  if (opacity >= 1 + CORE_STEP / 2)
    return FIRST_CORE_CODE + 2 * Math.min(255, Math.round((opacity - 1) / CORE_STEP) - 1);
  const code = Math.floor(Math.max(0, Math.min(1, opacity)) * 65535 + 0.5);
  return code < FIRST_CORE_CODE ? code : code | 1;
}
