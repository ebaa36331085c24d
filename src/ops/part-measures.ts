/** What the measuring tool needs to know of one part's triangles. It runs in a worker. */
import type { Vec3 } from '../geometry/maths/vec3.ts';
import { findFeatures, type Features } from '../geometry/measure/features.ts';
import { mergeTriangles } from '../geometry/meshes/merge-triangles.ts';
import type { Model } from '../geometry/models/model.ts';
import { describeMesh } from './info.ts';

export interface PartMeasures {
  /** Less `origin`. */
  readonly features: Features;
  readonly origin: Vec3;
  /** Absent unless the triangles are closed. */
  readonly volume?: number;
}

export function measurePart(model: Model): PartMeasures {
  const { mesh, origin } = mergeTriangles(model);
  const { watertight, volume } = describeMesh(mesh).mesh;
  return { features: findFeatures(mesh), origin, volume: watertight ? Math.abs(volume) : undefined };
}
