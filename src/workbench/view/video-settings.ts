import { z } from 'zod';
import type { RenderOptions } from '../../runtime/pictures/render.ts';

/** The video is held in memory until it is saved. */
const VIDEO_LIMITS = { sidePx: 4096, seconds: 300, framesPerSecond: 120 } as const;

/** Encoders halve the colour's resolution, so each side is even. */
const side = z.int().min(16).max(VIDEO_LIMITS.sidePx).multipleOf(2);

export const videoSettingsSchema = z.object({
  /** Round the camera's target, through all saved views, or through these. */
  path: z.union([z.enum(['turntable', 'views']), z.array(z.string()).readonly()]).default('turntable'),
  width: side.default(1920),
  height: side.default(1080),
  seconds: z.number().positive().max(VIDEO_LIMITS.seconds).default(8),
  framesPerSecond: z.int().min(1).max(VIDEO_LIMITS.framesPerSecond).default(30),
  /** Whether the scene's animation plays, from its start. */
  animate: z.boolean().default(true),
});

export type VideoSettings = z.infer<typeof videoSettingsSchema>;
export type VideoOptions = Partial<VideoSettings> & Pick<RenderOptions, 'background' | 'mode' | 'samples' | 'signal'>;
