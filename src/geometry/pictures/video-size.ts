/** A video is held in memory until it is saved. */
export const VIDEO_LIMITS = { leastSidePx: 16, sidePx: 4096, seconds: 300, framesPerSecond: 120 } as const;

export const DEFAULT_VIDEO = { seconds: 8, framesPerSecond: 30 };

export const frameCount = ({ seconds, framesPerSecond }: typeof DEFAULT_VIDEO): number =>
  Math.max(2, Math.round(seconds * framesPerSecond));
