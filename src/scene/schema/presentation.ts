import { z } from 'zod';
import { poseSchema } from './pose.ts';
import { id, LIMITS, magnitude, name, share } from './values.ts';

export const NAVIGATIONS = ['orbit', 'fly', 'walk'] as const;

const length = magnitude.positive();
const pitch = z.number().min(-90).max(90);

/** Where a visitor may take the camera. Distances are in the scene's units. */
const limitsSchema = z
  .object({
    /** How close an orbit comes to its target. */
    nearest: length,
    /** How far the camera gets from the start view's target, however it is moved. */
    farthest: length,
    /** An orbit's lowest angle above the horizon. */
    lowestDegrees: pitch,
    /** An orbit's highest angle above the horizon. */
    highestDegrees: pitch,
    /** How far an orbit turns to either side of the start view. */
    turnDegrees: z.number().min(0).max(180),
  })
  .partial()
  .refine(({ nearest = 0, farthest = Infinity }) => nearest <= farthest, 'nearest is beyond farthest')
  .refine(({ lowestDegrees = -90, highestDegrees = 90 }) => lowestDegrees <= highestDegrees, 'lowest is above highest')
  .readonly();

/** How the viewer shows the scene to a visitor. */
export const presentationSchema = z
  .object({
    title: name,
    description: z.string().max(LIMITS.textLength),
    /** Red, green and blue, as they are displayed. */
    background: z.tuple([share, share, share]).readonly(),
    /** The start view. By default it is the document's camera. */
    start: poseSchema,
    /** How the visitor moves at first. */
    navigation: z.enum(NAVIGATIONS),
    limits: limitsSchema,
    /** A walker's eye height, in the scene's units. It also sets their pace, and the steps that they can climb. */
    eyeHeight: length,
    /** The saved views and notes of the tour, in order. Ids that name neither are passed over. */
    tour: z.array(id).max(LIMITS.itemsOfAKind).readonly(),
    /** Whether measurements show. They do by default. */
    measurements: z.boolean(),
    /** Whether section planes cut. They do by default. */
    sections: z.boolean(),
    /** Whether the animation has its button and slider. It has by default. */
    animation: z.boolean(),
  })
  .partial()
  .readonly();

export type Presentation = z.infer<typeof presentationSchema>;
export type CameraLimits = z.infer<typeof limitsSchema>;
export type Navigation = (typeof NAVIGATIONS)[number];
