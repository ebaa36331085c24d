import type { Material } from './material.ts';
import { scale, type Vec3 } from '../maths/vec3.ts';

/** Replaces these factors in every material of an object. Textures stay, and multiply them. Colours are linear. */
export interface MaterialOverride {
  readonly baseColor?: Vec3;
  readonly opacity?: number;
  readonly metallic?: number;
  readonly roughness?: number;
  readonly emissive?: Vec3;
  readonly emissiveStrength?: number;
  readonly transmission?: number;
  readonly ior?: number;
  readonly clearcoat?: number;
  /** The share of diffuse light that scatters below the surface, when traced. */
  readonly subsurface?: number;
  /** How far it spreads there, in world units. */
  readonly subsurfaceRadius?: number;
  /** Above zero, the object is traced as the bounds of a fog that scatters this often per world unit. */
  readonly fogDensity?: number;
}

const stacks = new WeakMap<MaterialOverride, WeakMap<MaterialOverride, MaterialOverride>>();

/** The factors of `upper`, and those of `lower` that it leaves open. The same two always give the same object. */
export function stackedOverride(lower?: MaterialOverride, upper?: MaterialOverride): MaterialOverride | undefined {
  if (!lower || !upper) return lower ?? upper;
  const known = stacks.get(lower) ?? stacks.set(lower, new WeakMap()).get(lower)!;
  return known.get(upper) ?? known.set(upper, { ...lower, ...upper }).get(upper);
}

/** An opacity below 1 makes the material blend, and any other look makes an unlit one lit. */
export function overridden(material: Material, override: MaterialOverride = {}): Material {
  const { baseColor = material.baseColor, opacity = material.baseColor[3], emissiveStrength = 1 } = override;
  const { metallic, roughness, emissive, transmission, ior, clearcoat } = override;
  return {
    ...material,
    baseColor: [baseColor[0], baseColor[1], baseColor[2], opacity],
    alphaMode: (override.opacity ?? 1) < 1 ? 'blend' : material.alphaMode,
    metallic: metallic ?? material.metallic,
    roughness: roughness ?? material.roughness,
    emissive: scale(emissive ?? material.emissive, emissiveStrength),
    transmission: transmission ?? material.transmission,
    ior: ior ?? material.ior,
    clearcoat: clearcoat ?? material.clearcoat,
    unlit:
      material.unlit && [metallic, roughness, emissive, transmission, clearcoat].every((each) => each === undefined),
  };
}
