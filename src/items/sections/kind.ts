import { z } from 'zod';
import * as quat from '../../geometry/maths/quat.ts';
import { MAX_SECTIONS } from '../../geometry/meshes/section.ts';
import type { ItemKind } from '../../scene/item-kind.ts';
import { direction, id, name, vec3 } from '../../scene/schema/values.ts';

/** It removes what lies on the side that its normal points to. */
const sectionSchema = z
  .object({
    id,
    name,
    enabled: z.boolean(),
    point: vec3,
    /** The side that it points to is cut away. */
    normal: direction,
    /** Whether the cut faces of solid meshes are filled. */
    capped: z.boolean(),
    /** Whether it leaves splats whole. */
    sparesSplats: z.boolean().optional(),
  })
  .readonly();

export type Section = z.infer<typeof sectionSchema>;

export const SECTIONS: ItemKind<Section> = {
  schema: sectionSchema,
  noun: 'section plane',
  most: MAX_SECTIONS,
  switchKey: 'enabled',
  // Its rotation turns +Z to its normal.
  transform: {
    of: ({ point, normal }) => ({ position: point, rotation: quat.between([0, 0, 1], normal) }),
    patch: ({ position, rotation }) => ({ point: position, normal: quat.rotate(rotation, [0, 0, 1]) }),
  },
};
