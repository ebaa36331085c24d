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
    /** What made it, such as `remesh`. */
    operation: z.string().min(1).max(64),
    /** The node that it was made from, which may have been deleted since. */
    source: id,
    /** The further nodes that went into it. */
    others: z.array(id).max(LIMITS.nodes).readonly().optional(),
    /**
     * The edits of its parts, by their ids. A part's id is its place in the file's tree, counted depth first from 0.
     * The parts below it inherit its edits.
     */
    parts: z.array(partId).max(LIMITS.editedParts).readonly().optional(),
    /** False if it was made from the rest pose, and not from the pose on screen. */
    posed: z.boolean().optional(),
    /** The operation's settings. */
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

    ...transformFields,
    visible: z.boolean(),
    wireframe: z.boolean(),
    /** Whether it refuses changes. */
    locked: z.boolean().optional(),
    /** The id of its group. Its transform still leads to the world. */
    group: id.optional(),
    /** Factors that replace those of all its materials. */
    material: materialOverrideSchema.optional(),
    parts: partEditsSchema.optional(),
    /** How far the exploded view is open. At 1, the outermost parts are twice as far from the centre. */
    explode: z.number().min(0).max(LIMITS.explode).optional(),
    /** The name of one of the file's material variants. */
    variant: name.optional(),
    /** How its points are coloured. */
    points: pointLookSchema.optional(),
    /** Which of the path tracer's rays meet it. Those that are left out do. */
    rays: raysSchema.optional(),
    /** What has been done to its splats. */
    splatEdits: splatEditsSchema.optional(),
    /** The index of the animation clip that it plays. By default it plays the first. */
    clip: clipSchema.optional(),
    /** Its splats are still being fitted. The photos and the checkpoint are in the browser that began that. */
    fitting: z.boolean().optional(),
    /** The key under which the browser that fitted its splats keeps their photos and poses. Links leave it out. */
    capture: id.optional(),
    /** How a derived result, such as a remesh, was made. It is only a record, and is never replayed. */
    recipe: recipeSchema.optional(),
  })
  .readonly();
