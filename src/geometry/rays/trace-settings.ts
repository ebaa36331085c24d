export const TONE_MAPS = ['neutral', 'filmic', 'none'] as const;
export const MAX_BOUNCES = 64;
export const MAX_SAMPLES = 65_536;

/** How the path tracer pictures a scene. */
export interface TraceSettings {
  /** Paths per pixel, after which the viewport rests. */
  readonly samples: number;
  /** How often light may scatter between its source and the first surface in view. 0 is direct light alone. */
  readonly bounces: number;
  /** The lens's radius, as a share of the distance in focus. At 0 all is sharp. */
  readonly aperture: number;
  /** The view depth in focus. At 0 it is that of what lies in the middle of the picture. */
  readonly focusDistance: number;
  /** How long the shutter is open. At 0 nothing is blurred by motion. */
  readonly shutterSeconds: number;
  /** An unseen floor under the meshes, which shows only their shadows. */
  readonly ground: boolean;
  readonly denoise: boolean;
  readonly toneMap: (typeof TONE_MAPS)[number];
}

export const DEFAULT_TRACE_SETTINGS: TraceSettings = {
  samples: 256,
  bounces: 8,
  aperture: 0,
  focusDistance: 0,
  shutterSeconds: 0,
  ground: false,
  denoise: true,
  toneMap: 'neutral',
};
