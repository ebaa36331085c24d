/** The parts of a scene that a tool or a script can name. */
import { z } from 'zod';
import type { SplatTest } from '../../engine/select/hits.ts';
import type { Camera } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as quat from '../../geometry/maths/quat.ts';
import type { VolumeShape } from '../../geometry/splats/splat-edits.ts';
import { SPLAT_PROPERTIES } from '../../geometry/splats/splat-properties.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { color, coordinate, magnitude, quaternion, share, vec3 as point } from '../../scene/schema/values.ts';

export const MAX_OUTLINE_POINTS = 4096;

const pixel = z.tuple([coordinate, coordinate]).readonly();
const outline = z.array(pixel).min(1).max(MAX_OUTLINE_POINTS).readonly();
const length = magnitude.min(1e-9);

const sphere = z.object({ shape: z.literal('sphere'), center: point, radius: length });
const box = z.object({
  shape: z.literal('box'),
  center: point,
  size: z.tuple([length, length, length]).readonly(),
  rotation: quaternion.optional(),
});

/** In the world. */
export const volumeSchema = z.discriminatedUnion('shape', [sphere, box]);

export const regionSchema = z.discriminatedUnion('shape', [
  z.object({ shape: z.literal('all') }),
  /** The splats that show at a pixel, wherever their centres are. */
  z.object({ shape: z.literal('pixel'), at: pixel }),
  z.object({ shape: z.literal('rectangle'), from: pixel, to: pixel }),
  z.object({ shape: z.literal('lasso'), points: outline }),
  z.object({ shape: z.literal('brush'), points: outline, radius: length }),
  sphere,
  box,
  z.object({ shape: z.literal('color'), color, tolerance: share }),
  z.object({
    shape: z.literal('range'),
    property: z.enum(SPLAT_PROPERTIES),
    min: z.number().optional(),
    max: z.number().optional(),
  }),
]);

export type SplatVolume = z.infer<typeof volumeSchema>;
export type SplatRegion = z.infer<typeof regionSchema>;

/** From the cube from -1 to 1, or the unit sphere. */
export function worldFromUnit(volume: SplatVolume): mat4.Mat4 {
  if (volume.shape === 'box')
    return mat4.compose(volume.center, volume.rotation ?? quat.IDENTITY, vec3.scale(volume.size, 0.5));
  return mat4.compose(volume.center, quat.IDENTITY, [volume.radius, volume.radius, volume.radius]);
}

export function testOf(region: SplatRegion, camera: Camera): SplatTest {
  switch (region.shape) {
    case 'all':
    case 'pixel':
      return { kind: 'all' };
    case 'rectangle':
      return { kind: 'rectangle', camera, points: [region.from, region.to] };
    case 'lasso':
      return { kind: 'lasso', camera, points: region.points };
    case 'brush':
      return { kind: 'brush', camera, points: region.points, radiusPx: region.radius };
    case 'color':
      return { kind: 'color', color: region.color, tolerance: region.tolerance };
    case 'range':
      return { kind: 'range', property: region.property, min: region.min ?? -Infinity, max: region.max ?? Infinity };
    default:
      return { kind: region.shape satisfies VolumeShape, unitFromWorld: mat4.invert(worldFromUnit(region)) };
  }
}
