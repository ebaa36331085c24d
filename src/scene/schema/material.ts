import { z } from 'zod';
import type { MaterialOverride } from '../../geometry/looks/material-override.ts';
import { color, magnitude, share } from './values.ts';

export const materialOverrideSchema: z.ZodType<MaterialOverride> = z
  .object({
    baseColor: color,
    opacity: share,
    metallic: share,
    roughness: share,
    emissive: color,
    emissiveStrength: magnitude,
    transmission: share,
    ior: z.number().min(1).max(4),
    clearcoat: share,
    subsurface: share,
    subsurfaceRadius: magnitude,
    fogDensity: magnitude,
  })
  .partial()
  .readonly();
