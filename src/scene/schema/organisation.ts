import { z } from 'zod';
import { poseSchema } from './pose.ts';
import { id, name } from './values.ts';

/** It has no transform of its own: its members keep theirs in world space. */
export const groupSchema = z.object({ id, name, group: id.optional() }).readonly();

/** With a node, the camera is in that node's coordinates and follows it, as those that came with a capture do. */
export const savedViewSchema = z.object({ id, name, camera: poseSchema, node: id.optional() }).readonly();

export type Group = z.infer<typeof groupSchema>;
export type SavedView = z.infer<typeof savedViewSchema>;
