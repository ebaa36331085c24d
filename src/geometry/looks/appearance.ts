import { EFFECT_TEXTURE_SLOTS, forMovedVertices, hasDefaultColor, texturesOf, type Material } from './material.ts';
import type { Model } from '../models/model.ts';
import type { Vec3 } from '../maths/vec3.ts';

/** What a remesh keeps of its source's look. `auto` takes the least that shows it. */
export const APPEARANCES = ['auto', 'texture', 'vertex', 'none'] as const;
export type Appearance = (typeof APPEARANCES)[number];

export const PROBE_FLOATS = 6;

/** Places at which to look for the nearest surface. */
export interface Probes {
  /** For each, a position less `origin`, and the unit vector that it faces along, or zero. */
  readonly points: Float32Array<ArrayBuffer>;
  readonly origin: Vec3;
}

/** The words that describe a surface's look at one point. Bytes count from the lowest. */
export const LOOK = {
  /** The base colour in sRGB, then alpha. */
  color: 0,
  /** Occlusion, roughness and metalness, in the order of glTF's textures. */
  finish: 1,
  /** The emitted light in sRGB, as a share of `brightestGlow`. */
  glow: 2,
  /** The shading normal in model space, ten bits an axis from -1 to 1. Zero where the surface is too far to lend one. */
  normal: 3,
  words: 4,
} as const;

/** The model with its triangles alone. */
export function surfacesOf(model: Model): Model {
  const placements = model.placements.filter(({ primitive }) => model.primitives[primitive].kind === 'triangles');
  return { ...model, placements, splats: [] };
}

const NO_EFFECT_TEXTURES = Object.fromEntries(EFFECT_TEXTURE_SLOTS.map((slot) => [slot, undefined]));

/** Each once, as a remesh can keep it: for a mesh in the model's own coordinates, and with effects that do not vary. */
export function materialsInUse({ placements, primitives, materials }: Model): Material[] {
  const uses = new Map(placements.map((each) => [materials[primitives[each.primitive].material], each]));
  return Array.from(uses, ([material, { modelFromPrimitive }]) =>
    forMovedVertices({ ...material, ...NO_EFFECT_TEXTURES }, modelFromPrimitive),
  );
}

export const brightestGlow = (materials: readonly Material[]): number =>
  materials.reduce((most, { emissive }) => Math.max(most, ...emissive), 1);

/** `material`: the source has one plain look, which needs no baking. */
export type ChosenAppearance = Exclude<Appearance, 'auto'> | 'material';

/** Settles what `auto` stands for. */
export function appearanceFor(source: Model, wanted: Appearance = 'auto'): ChosenAppearance {
  if (wanted !== 'auto') return wanted;
  const surfaces = surfacesOf(source);
  const materials = materialsInUse(surfaces);
  if (materials.some((material) => texturesOf(material).length > 0)) return 'texture';
  if (surfaces.placements.some(({ primitive }) => surfaces.primitives[primitive].colors)) return 'vertex';
  if (materials.every(hasDefaultColor)) return 'none';
  return new Set(materials.map((material) => JSON.stringify({ ...material, name: '' }))).size > 1
    ? 'vertex'
    : 'material';
}
