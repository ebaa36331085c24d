import type { Vec3 } from './vec3.ts';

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
