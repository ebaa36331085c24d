/** Writes the factors that the user has changed into a glTF's own materials, and leaves the rest of them alone. */
import type { GLTF } from '@gltf-transform/core';
import { declareExtension, isSplats, removeExtension, undeclareUnused } from '../../formats/gltf/draft/extensions.ts';
import { extensionOf, primitivesOf } from '../../formats/gltf/draft/indices.ts';
import { toMaterial } from '../../formats/gltf/materials.ts';
import { gltfSchema } from '../../formats/gltf/schema.ts';
import { plainTextureUse } from '../../formats/mesh/images.ts';
import { WHITE_MATERIAL } from '../../formats/mesh/primitive.ts';
import { saturate } from '../../geometry/maths/clamp.ts';
import { overridden, type MaterialOverride } from '../../geometry/looks/material-override.ts';
import { DEFAULT_MATERIAL, type Material } from '../../geometry/looks/material.ts';

const [GLOSSY, UNLIT, GLOW] = [
  'KHR_materials_pbrSpecularGlossiness',
  'KHR_materials_unlit',
  'KHR_materials_emissive_strength',
];
const POINTS = 0;

const factorsOf = ({ baseColor, metallic, roughness }: Material): GLTF.IMaterialPbrMetallicRoughness => ({
  baseColorFactor: baseColor.map(saturate),
  metallicFactor: saturate(metallic),
  roughnessFactor: saturate(roughness),
});

/** A primitive without a material gets the one that it is drawn with, so that there is something to change. */
function addPlainMaterials(json: GLTF.IGLTF): void {
  const added = new Map<Material, number>();
  for (const primitive of primitivesOf(json)) {
    if (primitive.material !== undefined || isSplats(primitive)) continue;
    const plain = 'COLOR_0' in primitive.attributes || primitive.mode === POINTS ? WHITE_MATERIAL : DEFAULT_MATERIAL;
    const { name, doubleSided } = plain;
    if (!added.has(plain))
      added.set(plain, (json.materials ??= []).push({ name, doubleSided, pbrMetallicRoughness: factorsOf(plain) }) - 1);
    primitive.material = added.get(plain);
  }
}

async function overrideMaterial(json: GLTF.IGLTF, material: GLTF.IMaterial, override: MaterialOverride): Promise<void> {
  const [parsed] = gltfSchema.shape.materials.parse([material]);
  const before = await toMaterial(parsed, async (info) => info && plainTextureUse(0));
  const after = overridden(before, override);
  const differs = (key: keyof Material): boolean => JSON.stringify(before[key]) !== JSON.stringify(after[key]);
  const extend = (name: string, values: object): void => {
    material.extensions = { ...material.extensions, [name]: { ...extensionOf(material, name), ...values } };
    declareExtension(json, name);
  };

  const glossy = extensionOf(material, GLOSSY);
  if (differs('baseColor') || differs('metallic') || differs('roughness')) {
    const rest = glossy
      ? { baseColorTexture: glossy.diffuseTexture as GLTF.ITextureInfo }
      : material.pbrMetallicRoughness;
    material.pbrMetallicRoughness = { ...rest, ...factorsOf(after) };
    removeExtension(material, GLOSSY);
  }
  if (differs('alphaMode')) Object.assign(material, { alphaMode: 'BLEND', alphaCutoff: undefined });
  if (differs('unlit')) removeExtension(material, UNLIT);
  if (after.unlit) return;
  if (differs('emissive')) {
    const emissiveStrength = Math.max(1, ...after.emissive);
    material.emissiveFactor = after.emissive.map((value) => saturate(value / emissiveStrength));
    if (emissiveStrength > 1) extend(GLOW, { emissiveStrength });
    else removeExtension(material, GLOW);
  }
  if (differs('transmission')) extend('KHR_materials_transmission', { transmissionFactor: after.transmission });
  if (differs('ior')) extend('KHR_materials_ior', { ior: after.ior });
  if (differs('clearcoat')) extend('KHR_materials_clearcoat', { clearcoatFactor: after.clearcoat });
}

export async function overrideMaterials(json: GLTF.IGLTF, override: MaterialOverride = {}): Promise<void> {
  if (Object.values(override).every((value) => value === undefined)) return;
  addPlainMaterials(json);
  for (const material of json.materials ?? []) await overrideMaterial(json, material, override);
  undeclareUnused(json, [GLOSSY, UNLIT, GLOW]);
}
