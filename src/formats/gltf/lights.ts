import { MAX_LIGHTS, type Light } from '../../geometry/light.ts';
import { column } from '../../geometry/mat4.ts';
import * as vec3 from '../../geometry/vec3.ts';
import { formatCount } from '../limits.ts';
import type { ReadContext } from '../reader.ts';
import { pick } from './check.ts';
import { walkNodes } from './nodes.ts';
import type { Gltf } from './schema.ts';

const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));

/** The KHR_lights_punctual lights of the scene to show, in model space. */
export function readLights(gltf: Gltf, context: ReadContext): Light[] {
  const declared = gltf.extensions?.KHR_lights_punctual?.lights ?? [];
  if (declared.length === 0) return [];
  const { modelFromNode, shown } = walkNodes(gltf);
  const lights = shown.flatMap((node): Light[] => {
    const index = gltf.nodes[node].extensions?.KHR_lights_punctual?.light;
    if (index === undefined || !modelFromNode[node].every((value) => Number.isFinite(Math.fround(value)))) return [];
    const { type, color, intensity, spot } = pick(declared, index, 'light');
    const outer = clamp(spot.outerConeAngle, 0.01, Math.PI / 2);
    const shares = color.map((value) => clamp(value, 0, 1));
    const light: Light = {
      kind: type === 'directional' ? 'sun' : type,
      position: column(modelFromNode[node], 3),
      direction: vec3.normalize(vec3.scale(column(modelFromNode[node], 2), -1)),
      color: vec3.at(shares, 0),
      intensity: Math.max(0, intensity),
      coneDegrees: (360 * outer) / Math.PI,
      coneSoftness: clamp(1 - spot.innerConeAngle / outer, 0, 1),
    };
    return [light];
  });
  if (lights.length > MAX_LIGHTS) {
    context.warn(`It has ${formatCount(lights.length)} lights, and only the first ${MAX_LIGHTS} shine.`);
  }
  return lights.slice(0, MAX_LIGHTS);
}
