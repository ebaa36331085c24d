import type { MaterialOverride } from '../../geometry/looks/material-override.ts';

const PLAIN: MaterialOverride = { metallic: 0, transmission: 0, clearcoat: 0 };

/** Starting points for an object whose longest side is `size`. Those with no colour keep the object's own. */
export function materialPresets(size: number): Readonly<Record<string, MaterialOverride>> {
  const rounded = (value: number): number => Number(value.toPrecision(2));
  return {
    Clay: { ...PLAIN, baseColor: [0.62, 0.56, 0.5], roughness: 0.9 },
    Plastic: { ...PLAIN, roughness: 0.35 },
    Lacquer: { ...PLAIN, roughness: 0.5, clearcoat: 1 },
    Steel: { ...PLAIN, baseColor: [0.62, 0.63, 0.65], metallic: 1, roughness: 0.3 },
    Gold: { ...PLAIN, baseColor: [1, 0.77, 0.34], metallic: 1, roughness: 0.2 },
    Glass: { ...PLAIN, baseColor: [1, 1, 1], roughness: 0, transmission: 1, ior: 1.5 },
    'See-through': { opacity: 0.35 },
    Lamp: { ...PLAIN, emissive: [1, 0.85, 0.6], emissiveStrength: 5 },
    Wax: { ...PLAIN, baseColor: [0.9, 0.72, 0.5], roughness: 0.4, subsurface: 1, subsurfaceRadius: rounded(size / 40) },
    Fog: { ...PLAIN, baseColor: [0.9, 0.9, 0.9], fogDensity: rounded(4 / size) },
  };
}
