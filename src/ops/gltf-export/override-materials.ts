/** Writes the factors that the user has changed into a glTF's own materials, and leaves the rest of them alone. */
import type { GLTF } from '@gltf-transform/core';
import { declareExtension, isSplats, removeExtension, undeclareUnused } from '../../formats/gltf/draft/extensions.ts';
import {
  extensionOf,
  isObject,
  itemsIn,
  listOf,
  primitivesOf,
  type JsonObject,
} from '../../formats/gltf/draft/indices.ts';
import { toMaterial } from '../../formats/gltf/materials.ts';
import { gltfSchema } from '../../formats/gltf/schema.ts';
import { variantNames } from '../../formats/gltf/variants.ts';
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
function addPlainMaterials(json: GLTF.IGLTF, primitives: readonly GLTF.IMeshPrimitive[]): void {
  const added = new Map<Material, number>();
  for (const primitive of primitives) {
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

/** Has each primitive show the variant's material by default. The variants themselves stay. */
export function chooseVariant(json: GLTF.IGLTF, name: string | undefined): void {
  const declared = itemsIn(json, 'variants').map((each) => (isObject(each) ? each : {}));
  const variant = variantNames(declared).indexOf(name!);
  for (const primitive of variant < 0 ? [] : primitivesOf(json)) {
    const mapping = mappingsOf(primitive).findLast(({ variants }) => listOf(variants).includes(variant));
    if (json.materials?.[mapping?.material as number]) primitive.material = mapping!.material as number;
  }
}

const mappingsOf = (primitive: GLTF.IMeshPrimitive): JsonObject[] =>
  listOf(extensionOf(primitive, 'KHR_materials_variants')?.mappings).filter(isObject);

const isChange = (override: MaterialOverride = {}): boolean =>
  Object.values(override).some((value) => value !== undefined);

/** Gives nodes that are to look different from the others copies of their meshes and materials. Returns each copied material's look. */
function separateLooks(
  json: GLTF.IGLTF,
  looks: Iterable<[number, MaterialOverride]>,
): Map<GLTF.IMaterial, MaterialOverride> {
  const [copies, lookOf] = [new Map<string, number>(), new Map<GLTF.IMaterial, MaterialOverride>()];
  const copyOnce = <Item>(kind: string, list: Item[], index: number, look: MaterialOverride): number => {
    const key = JSON.stringify([kind, index, look]);
    if (!copies.has(key)) copies.set(key, list.push(structuredClone(list[index])) - 1);
    return copies.get(key)!;
  };
  for (const [index, look] of looks) {
    const [node, count] = [json.nodes![index], json.meshes!.length];
    node.mesh = copyOnce('mesh', json.meshes!, node.mesh!, look);
    if (node.mesh < count) continue;
    const { primitives } = json.meshes![node.mesh];
    const users = [...primitives, ...primitives.flatMap(mappingsOf)] as { material?: number }[];
    for (const user of users.filter(({ material = -1 }) => json.materials?.[material])) {
      user.material = copyOnce('material', json.materials!, user.material!, look);
      lookOf.set(json.materials![user.material], look);
    }
  }
  return lookOf;
}

/** `looks` has, by node, what takes the place of `override` for that node's mesh. */
export async function overrideMaterials(
  json: GLTF.IGLTF,
  override: MaterialOverride | undefined,
  looks: ReadonlyMap<number, MaterialOverride | undefined>,
): Promise<void> {
  const meshOf = (node: number): GLTF.IMesh | undefined => json.meshes?.[json.nodes![node].mesh ?? -1];
  const apart = [...looks].filter(
    (entry): entry is [number, MaterialOverride] => entry[1] !== override && isChange(entry[1]) && !!meshOf(entry[0]),
  );
  if (!isChange(override) && apart.length === 0) return;
  addPlainMaterials(
    json,
    isChange(override) ? primitivesOf(json) : apart.flatMap(([node]) => meshOf(node)!.primitives),
  );
  const lookOf = separateLooks(json, apart);
  for (const material of json.materials ?? []) {
    const look = lookOf.get(material) ?? override;
    if (isChange(look)) await overrideMaterial(json, material, look!);
  }
  undeclareUnused(json, [GLOSSY, UNLIT, GLOW]);
}
