/** What an export leaves out, for the Export panel and for `tessera convert` to say beforehand. */
import { hasDefaultColor, DEFAULT_MATERIAL, texturesOf, type Material } from '../geometry/looks/material.ts';
import type { Primitive } from '../geometry/meshes/mesh.ts';
import type { Model } from '../geometry/models/model.ts';
import { NO_PART, type Part } from '../geometry/models/parts.ts';
import type { ExportFormat } from './export-formats.ts';

const KINDS = ['triangles', 'lines', 'points'] as const;

const placedIn = (model: Model): Primitive[] =>
  Array.from(new Set(model.placements.map(({ primitive }) => primitive)), (index) => model.primitives[index]);

const materialsIn = (models: readonly Model[]): Material[] =>
  models.flatMap((model) => placedIn(model).map(({ material }) => model.materials[material]));

function kindsIn(models: readonly Model[]): Primitive['kind'][] {
  const found = new Set(models.flatMap(placedIn).map(({ kind }) => kind));
  return KINDS.filter((kind) => found.has(kind));
}

/** The formats other than glTF hold one kind. */
export const writtenKind = (models: readonly Model[]): Primitive['kind'] => kindsIn(models)[0] ?? 'triangles';

const hasTextures = (material: Material): boolean => texturesOf(material).length > 0;
const isGlass = ({ transmission }: Material): boolean => !!transmission;
const isTinted = (material: Material): boolean =>
  !hasDefaultColor(material) && material.baseColor.slice(0, 3).some((value) => value !== 1);

function hasFinish(material: Material): boolean {
  const { metallic, roughness, emissive, clearcoat, sheen, iridescence, anisotropy } = material;
  const isGlossy = Math.abs(roughness - DEFAULT_MATERIAL.roughness) > 1e-4 && roughness < 1;
  return isGlossy || [metallic, ...emissive, clearcoat, sheen, iridescence, anisotropy].some(Boolean);
}

const isSeeThrough = (material: Material): boolean => material.alphaMode !== 'opaque' || isGlass(material);

/** Whether an MTL would have anything to say. */
export const hasMaterials = (models: readonly Model[]): boolean =>
  writtenKind(models) === 'triangles' &&
  materialsIn(models).some(
    (material) =>
      material.name !== DEFAULT_MATERIAL.name ||
      [hasTextures, isTinted, hasFinish, isSeeThrough].some((test) => test(material)),
  );

function hasMapsBeyondMtl(material: Material): boolean {
  const { baseColorTexture, normalTexture, metallicRoughnessTexture, emissiveTexture, clearcoatTexture } = material;
  const held = [baseColorTexture, normalTexture, metallicRoughnessTexture, emissiveTexture, clearcoatTexture];
  const layouts = new Set(held.flatMap((use) => (use ? String([use.uvSet, use.transform]) : [])));
  return layouts.size > 1 || texturesOf(material).length > held.filter(Boolean).length;
}

export interface LossOptions {
  /** Animated models are written in one pose. */
  readonly isPosed?: boolean;
  /** An OBJ gets an MTL. */
  readonly withMtl?: boolean;
  /** Textures can be sampled at the vertices, which needs a browser. */
  readonly samplesTextures?: boolean;
  /** The highest that the splats are to have. */
  readonly shDegree?: number;
}

/** Each is a few words in lower case. The models' materials must be as the user has changed them. */
export function lostIn(format: ExportFormat, models: readonly Model[], options: LossOptions = {}): string[] {
  const listed = (losses: Record<string, unknown>): string[] => Object.keys(losses).filter((name) => losses[name]);
  const placed = models.flatMap(placedIn);
  if (format === 'glb' || format === 'gltf') {
    // Only a glTF's own animation is written again.
    const isStill = ({ rig, usualMillimetresPerUnit }: Model): unknown =>
      rig && (options.isPosed || !usualMillimetresPerUnit);
    return listed({ animation: models.some(isStill) });
  }
  const materials = materialsIn(models);
  const withMtl = format === 'obj' && options.withMtl;
  const isSampled = options.samplesTextures && format !== 'stl';
  // The roots in a zip are mostly named after their files, and those names are not the model's.
  const lostName = ({ name, isBody, file, parent }: Part): string =>
    (format === '3mf' && isBody) || (file !== undefined && parent === NO_PART) ? '' : name;
  const hasPartNames = (model: Model): boolean =>
    new Set(model.placements.map(({ part }) => lostName(model.parts[part]))).size > 1;
  return listed({
    animation: models.some(({ rig }) => rig),
    ...Object.fromEntries(
      kindsIn(models)
        .slice(1)
        .map((kind) => [kind, true]),
    ),
    'the thickness of lines and points': placed.some(({ radii }) => radii),
    [format === '3mf' ? 'the names of any parts that are not closed' : 'the names of parts']:
      format !== 'obj' && models.some(hasPartNames),
    colours: format === 'stl' && (materials.some(isTinted) || placed.some(({ colors }) => colors)),
    [isSampled ? 'texture detail between vertices' : 'textures']: !withMtl && materials.some(hasTextures),
    'some texture maps': withMtl && materials.some(hasMapsBeyondMtl),
    'surface finish': !withMtl && materials.some(hasFinish),
    transparency: !withMtl && materials.some(isSeeThrough),
    glass: withMtl && materials.some(isGlass),
    iridescence: withMtl && materials.some(({ iridescence }) => iridescence),
    lights: models.some(({ lights }) => lights?.length),
    cameras: models.some(({ cameras }) => cameras?.length),
    'colours that change with the view': format === 'splat' && options.shDegree,
  });
}

export const describeLosses = (losses: readonly string[]): string =>
  `This file leaves out ${new Intl.ListFormat('en-GB').format(losses)}.`;
