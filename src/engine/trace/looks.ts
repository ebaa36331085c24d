import { overridden } from '../../geometry/looks/material-override.ts';
import { DEFAULT_IOR, forMovedModel, type Material, type Wrap } from '../../geometry/looks/material.ts';
import type { FrameObject } from '../frame/request.ts';
import type { TextureHandle } from '../gpu/handle.ts';
import type { StructFields } from '../gpu/struct-layout.ts';
import { EFFECT_SLOTS, effectConditions, effectFactors } from '../raster/effects.ts';
import type { GpuMaterial } from '../raster/gpu-materials.ts';
import type { AtlasPlace } from './atlas.ts';

/** In the order of `shaders/trace/tables.wesl`. Occlusion and thickness are left out: paths find them for themselves. */
const SLOTS = [
  'baseColor',
  'metallicRoughness',
  'normal',
  'emissive',
  'transmission',
  'clearcoat',
  ...EFFECT_SLOTS,
] as const;
const WRAPS: readonly Wrap[] = ['repeat', 'clamp-to-edge', 'mirror-repeat'];
const ALPHA_MODES: readonly Material['alphaMode'][] = ['opaque', 'mask', 'blend'];
const DEFAULT_SUBSURFACE_RADIUS = 0.05;

/** A material as one object shows it. */
export interface Look {
  /** With the overrides of the object and the part. */
  readonly material: Material;
  readonly textures: GpuMaterial['textures'];
  readonly subsurface: number;
  readonly subsurfaceRadius: number;
  readonly fogDensity: number;
  /** Counts the fogs of the scene. */
  readonly fogIndex: number;
}

export function lookOf({ source, textures }: GpuMaterial, object: FrameObject, fogIndex: number): Look {
  const {
    subsurface = 0,
    subsurfaceRadius = DEFAULT_SUBSURFACE_RADIUS,
    fogDensity = 0,
    transmission,
  } = object.material ?? {};
  // A mesh that is made glass in the inspector is meant to refract.
  const volume =
    source.volume ?? (transmission && !source.transmission ? { absorption: [0, 0, 0], thickness: 1 } : undefined);
  const placed: Material = {
    ...source,
    // Beside a texture these factors are usually 1, which alone would make the whole surface glow or turn to metal.
    emissive: source.emissiveTexture && !textures.emissive ? [0, 0, 0] : source.emissive,
    metallic: source.metallicRoughnessTexture && !textures.metallicRoughness ? 0 : source.metallic,
    volume,
  };
  const material = overridden(forMovedModel(placed, object.worldFromModel), object.material);
  return {
    material,
    textures,
    subsurface: subsurfaceRadius > 0 ? subsurface : 0,
    subsurfaceRadius,
    fogDensity,
    fogIndex,
  };
}

export const tracedTextures = ({ textures }: Look): TextureHandle[] => SLOTS.flatMap((slot) => textures[slot] ?? []);

/** The struct `Look` of `shaders/trace/tables.wesl`. */
export function lookRow(
  { material, textures, ...media }: Look,
  places: ReadonlyMap<TextureHandle, AtlasPlace>,
): StructFields {
  // The table's rows start as zeros, which stand for no texture.
  const slots = SLOTS.slice(0, 1 + SLOTS.findLastIndex((slot) => textures[slot])).map((slot) => {
    const [use, texture] = [material[`${slot}Texture`], textures[slot]];
    const { x = 0, y = 0, width = 0, height = 0, layer = 0 } = (texture && places.get(texture)) ?? {};
    return {
      transform: use?.transform ?? [1, 0, 0, 1, 0, 0],
      corner: [x, y],
      size: [width, height],
      layer,
      wrap: use?.wrap.map((mode) => WRAPS.indexOf(mode)) ?? [0, 0],
      uvSet: use?.uvSet ?? 0,
      nearest: use?.filter === 'nearest',
    };
  });
  const { baseColor, emissive, metallic, roughness, normalScale, alphaCutoff, unlit, volume } = material;
  const { specular = 1, ior = DEFAULT_IOR, transmission = 0, clearcoat = 0, clearcoatRoughness = 0 } = material;
  const factors = { baseColor, emissive, metallic, roughness, normalScale, alphaCutoff, unlit };
  const layers = { specular, ior, transmission, clearcoat, clearcoatRoughness };
  const body = { solid: !!volume, absorption: volume?.absorption ?? [0, 0, 0] };
  const effects = effectFactors(material, !!textures.anisotropy);
  return {
    ...factors,
    ...layers,
    ...body,
    ...media,
    effects,
    alphaMode: ALPHA_MODES.indexOf(material.alphaMode),
    slots,
  };
}

/** The conditions of `shaders/trace` that these looks need. */
export const lookConditions = (looks: readonly Look[]): Record<string, boolean> => ({
  TEXTURES: looks.some((look) => tracedTextures(look).length > 0),
  NORMAL_MAPS: looks.some(({ textures }) => textures.normal),
  EMISSIVE_TEXTURES: looks.some(({ textures }) => textures.emissive),
  ...Object.fromEntries(looks.flatMap(({ material }) => effectConditions(material)).map((name) => [name, true])),
  EFFECT_MAPS: looks.some(({ textures }) => EFFECT_SLOTS.some((slot) => textures[slot])),
  UNLIT: looks.some(({ material }) => material.unlit),
  GLASS: looks.some(({ material }) => material.transmission),
  CLEARCOAT: looks.some(({ material }) => material.clearcoat),
  SUBSURFACE: looks.some(({ subsurface }) => subsurface),
  FOG: looks.some(({ fogDensity }) => fogDensity),
});
