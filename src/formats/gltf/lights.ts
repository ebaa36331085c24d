import { clamp } from '../../geometry/maths/clamp.ts';
import { aimedBy, MAX_LIGHTS, type Light } from '../../geometry/looks/light.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { formatCount } from '../limits.ts';
import type { ReadContext } from '../reader.ts';
import { pick } from './check.ts';
import type { NodeTree } from './nodes.ts';
import type { GltfParts } from './parts.ts';
import type { Gltf, GltfLight } from './schema.ts';

/** The node of each light that `readLights` gives. */
export const lightNodes = ({ nodes, extensions }: Gltf, { modelFromNode, drawable }: NodeTree): number[] =>
  drawable.filter(
    (node) =>
      extensions?.KHR_lights_punctual?.lights.length &&
      nodes[node].extensions?.KHR_lights_punctual &&
      modelFromNode[node].every((value) => Number.isFinite(Math.fround(value))),
  );

export function declaredLight(gltf: Gltf, node: number): GltfLight {
  const declared = gltf.extensions?.KHR_lights_punctual?.lights ?? [];
  return pick(declared, gltf.nodes[node].extensions!.KHR_lights_punctual!.light, 'light');
}

/** The KHR_lights_punctual lights of the scene to show, in model space. One that only a clip reveals is dark. */
export function readLights(gltf: Gltf, tree: NodeTree & GltfParts, context: ReadContext): Light[] {
  if (!gltf.extensions?.KHR_lights_punctual) return [];
  const shown = new Set(tree.shown);
  const lights = lightNodes(gltf, tree).map((node): Light => {
    const { type, color, intensity, spot } = declaredLight(gltf, node);
    const outer = clamp(spot.outerConeAngle, 0.01, Math.PI / 2);
    const shares = color.map((value) => clamp(value, 0, 1));
    return {
      part: tree.partOfNode[node],
      kind: type === 'directional' ? 'sun' : type,
      ...aimedBy(tree.modelFromNode[node]),
      color: vec3.at(shares, 0),
      intensity: shown.has(node) ? Math.max(0, intensity) : 0,
      coneDegrees: (360 * outer) / Math.PI,
      coneSoftness: clamp(1 - spot.innerConeAngle / outer, 0, 1),
    };
  });
  if (lights.length > MAX_LIGHTS) {
    context.warn(`It has ${formatCount(lights.length)} lights, and only the first ${MAX_LIGHTS} shine.`);
  }
  return lights.slice(0, MAX_LIGHTS);
}
