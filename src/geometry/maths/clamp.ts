export const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));

/** To the range from 0 to 1. */
export const saturate = (value: number): number => clamp(value, 0, 1);
