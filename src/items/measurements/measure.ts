import * as vec3 from '../../geometry/maths/vec3.ts';
import { assembledAnchor, type AnchoredScene } from '../../scene/anchors.ts';
import type { Measurement } from './kind.ts';

export type Measure = { readonly distance: number } | { readonly degrees: number };

export function measure(within: AnchoredScene, { points }: Pick<Measurement, 'points'>): Measure {
  const [first, second, third] = points.map((anchor) => assembledAnchor(within, anchor));
  if (!third) return { distance: vec3.distance(first, second) };
  const [a, b] = [vec3.subtract(first, second), vec3.subtract(third, second)];
  return { degrees: (Math.atan2(vec3.length(vec3.cross(a, b)), vec3.dot(a, b)) * 180) / Math.PI };
}
