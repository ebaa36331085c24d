/** Specular colour, sheen, iridescence and anisotropy, as `shaders/raster/effects.wesl` takes them in both renderers. */
import { grainUvSet, type Material } from '../../geometry/looks/material.ts';
import type { StructFields } from '../gpu/struct-layout.ts';

/** The textures of the struct `EffectTexels`, in its order, with how each is stored. */
export const EFFECT_FORMATS = {
  specular: 'rgba8unorm',
  specularColor: 'rgba8unorm-srgb',
  sheenColor: 'rgba8unorm-srgb',
  sheenRoughness: 'rgba8unorm',
  iridescence: 'rgba8unorm',
  iridescenceThickness: 'rgba8unorm',
  anisotropy: 'rgba8unorm',
} as const;
export const EFFECT_SLOTS = Object.keys(EFFECT_FORMATS) as (keyof typeof EFFECT_FORMATS)[];

/** The shaders' conditions that a material needs, beside a specular factor. Most need none. */
export function effectConditions(material: Material): string[] {
  const { sheen, iridescence, anisotropy, specularColor, specularTexture, specularColorTexture } = material;
  const own = [sheen && 'SHEEN', iridescence && 'IRIDESCENCE', anisotropy && 'ANISOTROPY'].filter((name) => !!name);
  const hasAny = own.length > 0 || (specularColor ?? specularTexture ?? specularColorTexture);
  return hasAny ? ['EFFECTS', ...(own as string[])] : [];
}

/** The struct `EffectFactors`. */
export function effectFactors(material: Material, hasGrainMap: boolean): StructFields {
  const { specular = 1, specularColor = [1, 1, 1], sheen, iridescence, anisotropy } = material;
  const radians = anisotropy?.radians ?? 0;
  return {
    specular,
    specularColor,
    sheenColor: sheen?.color ?? [0, 0, 0],
    sheenRoughness: sheen?.roughness ?? 0,
    iridescence: iridescence?.strength ?? 0,
    filmIor: iridescence?.ior ?? 1,
    filmNm: [iridescence?.thinnestNm ?? 0, iridescence?.thickestNm ?? 0],
    anisotropy: anisotropy?.strength ?? 0,
    grainTurn: [Math.cos(radians), Math.sin(radians)],
    hasGrainMap,
    grainUvSet: grainUvSet(material),
  };
}
