import { z } from 'zod';
import { POINT_COLORINGS } from '../../geometry/points/point-look.ts';
import { materialOverrideSchema } from './material.ts';
import { partEditsSchema, partId } from './part-edits.ts';
import { splatEditsSchema } from './splat-edits.ts';
import { clipSchema } from './timeline.ts';
import { id, LIMITS, name, transformFields, vec3 } from './values.ts';

/** How a derived asset was made. A record only: GPUs differ, so it is never replayed. */
export const recipeSchema = z
  .object({
    operation: z.string().min(1).max(64),
    /** The node that it was made from, which may have been deleted since. */
    source: id,
    /** The further nodes that went into it. */
    others: z.array(id).max(LIMITS.nodes).readonly().optional(),
    /** It was made from only these parts of the source. */
    parts: z.array(partId).max(LIMITS.editedParts).readonly().optional(),
    /** False if it was made from the rest pose, and not from the pose on screen. */
    posed: z.boolean().optional(),
    parameters: z.record(
      z.string().max(64),
      z.union([
        z.number(),
        z.boolean(),
        z.string().max(LIMITS.nameLength),
        z.array(vec3).max(LIMITS.recipePoints).readonly(),
      ]),
    ),
  })
  .readonly();

/** Which rays of the path tracer meet a node. Those left out do. */
const raysSchema = z
  .object({
    camera: z.boolean(),
    shadow: z.boolean(),
    diffuse: z.boolean(),
    glossy: z.boolean(),
    transmission: z.boolean(),
  })
  .partial()
  .readonly();

const pointLookSchema = z
  .object({ coloring: z.enum(POINT_COLORINGS), eyeDome: z.boolean() })
  .partial()
  .readonly();

export const nodeSchema = z
  .object({
    id,
    name,
    asset: id,
    /** To the world, also within a group. */
    ...transformFields,
    visible: z.boolean(),
    wireframe: z.boolean(),
    locked: z.boolean().optional(),
    group: id.optional(),
    material: materialOverrideSchema.optional(),
    parts: partEditsSchema.optional(),
    explode: z.number().min(0).max(LIMITS.explode).optional(),
    variant: name.optional(),
    points: pointLookSchema.optional(),
    rays: raysSchema.optional(),
    splatEdits: splatEditsSchema.optional(),
    clip: clipSchema.optional(),
    /** Its splats are still being fitted. The photos and the checkpoint are in the browser that began that. */
    fitting: z.boolean().optional(),
    /** Under which the browser that fitted its splats keeps their photos and poses. */
    capture: id.optional(),
    recipe: recipeSchema.optional(),
  })
  .readonly();
