import { z } from 'zod';
import { MESH_VIEWS } from '../../geometry/looks/mesh-display.ts';
import { SPLAT_FILTERS, SPLAT_VIEWS } from '../../geometry/splats/splat-display.ts';
import { traceSchema } from './trace.ts';

export const viewSchema = z
  .object({
    splatScale: z.number().min(0).max(10),
    maxShDegree: z.literal([0, 1, 2, 3]),
    splatView: z.enum(SPLAT_VIEWS).optional(),
    splatFilter: z.enum(SPLAT_FILTERS).optional(),
    /** What triangles show: their lit material, which is the default, or clay, a UV checker, normals or one channel. */
    meshView: z.enum(MESH_VIEWS).optional(),
    /** Whether creases and holes are darker. On by default. */
    occlusion: z.boolean().optional(),
    /** Whether meshes cast shadows on each other. On by default. */
    shadows: z.boolean().optional(),
    /** Whether meshes cast a shadow on the ground, in a scene without splats. On by default. */
    groundShadow: z.boolean().optional(),
    /** Whether creases and outlines have lines. By default they do if all the scene's triangles are from CAD files. */
    edges: z.boolean().optional(),
    /** In stops. */
    exposure: z.number().min(-16).max(16),
    /** Whether the viewport shows the path tracer's picture. */
    traced: z.boolean().optional(),
    trace: traceSchema.optional(),
  })
  .readonly();
