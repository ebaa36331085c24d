import type { Vec3 } from '../maths/vec3.ts';

export const MAX_SECTIONS = 6;

/** It removes what lies on the side that its unit normal points to. */
export interface SectionPlane {
  readonly point: Vec3;
  readonly normal: Vec3;
  /** Whether the cut through a solid mesh is filled. */
  readonly capped: boolean;
  /** It cuts only meshes, lines and points, such as a part that stands in a capture. */
  readonly sparesSplats?: boolean;
}
