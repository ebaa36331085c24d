import { z } from 'zod';
import type { Camera } from '../../geometry/cameras/camera.ts';
import { DEFAULT_VIDEO, VIDEO_LIMITS } from '../../geometry/pictures/video-size.ts';
import type { RenderOptions } from '../../runtime/pictures/render.ts';

/** Encoders halve the colour's resolution, so each side is even. */
const side = z.int().min(VIDEO_LIMITS.leastSidePx).max(VIDEO_LIMITS.sidePx).multipleOf(2);

export const videoSettingsSchema = z.object({
  /** Round the camera's target, through all saved views, or through these. */
  path: z.union([z.enum(['turntable', 'views']), z.array(z.string()).readonly()]).default('turntable'),
  width: side.default(1920),
  height: side.default(1080),
  seconds: z.number().positive().max(VIDEO_LIMITS.seconds).default(DEFAULT_VIDEO.seconds),
  framesPerSecond: z.int().min(1).max(VIDEO_LIMITS.framesPerSecond).default(DEFAULT_VIDEO.framesPerSecond),
  /** Whether the scene's animation plays, from its start. */
  animate: z.boolean().default(true),
  /** Records only these frames, counted from 0 and without `end`. */
  frames: z.object({ first: z.int().min(0), end: z.int().min(1) }).optional(),
});

export type VideoSettings = z.infer<typeof videoSettingsSchema>;

export interface VideoOptions
  extends
    Partial<VideoSettings>,
    Pick<RenderOptions, 'background' | 'mode' | 'samples' | 'asInPage' | 'signal' | 'onProgress'> {
  /** Where a turntable starts: at a camera, at one that frames the scene, or by default where the viewport is. */
  readonly camera?: Camera | 'framing';
}
