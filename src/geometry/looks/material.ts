import { meanScale, type Mat4 } from '../maths/mat4.ts';
import { scale, type Vec3 } from '../maths/vec3.ts';

/** A picture still in its file format (PNG, JPEG, WebP); the browser decodes it on upload. */
export interface EncodedImage {
  readonly name: string;
  readonly mimeType: string;
  readonly bytes: Uint8Array<ArrayBuffer>;
  /** If a reader encoded it: the SHA-256 of what it was made from. Its own bytes differ from browser to browser. */
  readonly sourceHash?: string;
  /** Where the asset keeps it, if it stands in for the model's own picture. */
  readonly replacementPath?: string;
}

export type Wrap = 'repeat' | 'clamp-to-edge' | 'mirror-repeat';

export interface TextureUse {
  /** Index into the model's images. */
  readonly image: number;
  readonly uvSet: 0 | 1;
  readonly wrap: readonly [Wrap, Wrap];
  readonly filter: 'linear' | 'nearest';
  /** (a, b, c, d, e, f): the texture is read at (a u + c v + e, b u + d v + f). */
  readonly transform?: readonly [number, number, number, number, number, number];
}

/** glTF's metallic-roughness model. Factors are linear. */
export interface Material {
  readonly name: string;
  readonly baseColor: readonly [number, number, number, number];
  readonly metallic: number;
  readonly roughness: number;
  readonly emissive: Vec3;
  readonly normalScale: number;
  readonly occlusionStrength: number;
  readonly alphaMode: 'opaque' | 'mask' | 'blend';
  readonly alphaCutoff: number;
  readonly doubleSided: boolean;
  readonly unlit: boolean;
  readonly baseColorTexture?: TextureUse;
  readonly metallicRoughnessTexture?: TextureUse;
  readonly normalTexture?: TextureUse;
  readonly occlusionTexture?: TextureUse;
  readonly emissiveTexture?: TextureUse;
  /** The share of light that passes through the surface in place of being diffused. */
  readonly transmission?: number;
  readonly transmissionTexture?: TextureUse;
  /** The index of refraction. By default `DEFAULT_IOR`. */
  readonly ior?: number;
  /** Scales what a dielectric reflects. By default 1. */
  readonly specular?: number;
  /** Its alpha scales `specular`. */
  readonly specularTexture?: TextureUse;
  /** Tints what a dielectric reflects head on. It may exceed 1. */
  readonly specularColor?: Vec3;
  readonly specularColorTexture?: TextureUse;
  /** The fibres of cloth. */
  readonly sheen?: { readonly color: Vec3; readonly roughness: number };
  readonly sheenColorTexture?: TextureUse;
  /** Its alpha scales the sheen's roughness. */
  readonly sheenRoughnessTexture?: TextureUse;
  readonly iridescence?: Iridescence;
  /** Its red scales the strength. */
  readonly iridescenceTexture?: TextureUse;
  /** Its green leads from the thinnest film to the thickest. Without it, the film is the thickest. */
  readonly iridescenceThicknessTexture?: TextureUse;
  /** Roughens the surface along a grain, which is turned counter-clockwise from the direction of u. */
  readonly anisotropy?: { readonly strength: number; readonly radians: number };
  /** Its red and green give the grain before it is turned, and its blue scales the strength. */
  readonly anisotropyTexture?: TextureUse;
  /** With it the mesh bounds a solid, which refracts. Without, it is a thin wall. */
  readonly volume?: Volume;
  /** Its green scales the volume's thickness. */
  readonly thicknessTexture?: TextureUse;
  readonly clearcoat?: number;
  readonly clearcoatRoughness?: number;
  readonly clearcoatTexture?: TextureUse;
}

export interface Volume {
  /** The share of red, green and blue that a unit of the model's length absorbs, as exponents. */
  readonly absorption: Vec3;
  /** How far light travels inside, in the units of the mesh before it is placed. */
  readonly thickness: number;
}

/** A thin film on the surface, like that of a soap bubble. */
export interface Iridescence {
  readonly strength: number;
  readonly ior: number;
  readonly thinnestNm: number;
  readonly thickestNm: number;
}

export const DEFAULT_IOR = 1.5;

/** For geometry whose file names no material: a matt clay that shows shape. */
export const DEFAULT_MATERIAL: Material = {
  name: 'Default',
  baseColor: [0.6, 0.6, 0.6, 1],
  metallic: 0,
  roughness: 0.55,
  emissive: [0, 0, 0],
  normalScale: 1,
  occlusionStrength: 1,
  alphaMode: 'opaque',
  alphaCutoff: 0.5,
  doubleSided: true,
  unlit: false,
};

/** The textures that only vary an effect, which a remesh does not bake. */
export const EFFECT_TEXTURE_SLOTS = [
  'specularTexture',
  'specularColorTexture',
  'sheenColorTexture',
  'sheenRoughnessTexture',
  'iridescenceTexture',
  'iridescenceThicknessTexture',
  'anisotropyTexture',
  'thicknessTexture',
] as const;

export const TEXTURE_SLOTS = [
  'baseColorTexture',
  'metallicRoughnessTexture',
  'normalTexture',
  'occlusionTexture',
  'emissiveTexture',
  'transmissionTexture',
  'clearcoatTexture',
  ...EFFECT_TEXTURE_SLOTS,
] as const;

export const texturesOf = (material: Material): TextureUse[] => TEXTURE_SLOTS.flatMap((slot) => material[slot] ?? []);

export const hasDefaultColor = ({ baseColor, baseColorTexture }: Material): boolean =>
  !baseColorTexture && baseColor.every((value, i) => value === DEFAULT_MATERIAL.baseColor[i]);

/** The material for a mesh whose vertices have been put through `transform`. */
export function forMovedVertices(material: Material, transform: Mat4): Material {
  const { volume } = material;
  if (!volume) return material;
  return { ...material, volume: { ...volume, thickness: volume.thickness * (meanScale(transform) || 1) } };
}

/** The material that keeps its tint when its whole model is put through `transform`. */
export function forMovedModel(material: Material, transform: Mat4): Material {
  const { volume } = material;
  if (!volume) return material;
  return { ...material, volume: { ...volume, absorption: scale(volume.absorption, 1 / (meanScale(transform) || 1)) } };
}

/** The set of texture coordinates that an anisotropic surface's grain follows. */
export const grainUvSet = ({ normalTexture, anisotropyTexture }: Material): TextureUse['uvSet'] =>
  (normalTexture ?? anisotropyTexture)?.uvSet ?? 0;
