import type { Variant } from '../../geometry/models/model.ts';
import type { Gltf, GltfMaterial, GltfPrimitive } from './schema.ts';

/** A document names its variant, so the name must be short enough for one, and be no other's. */
export function variantNames(declared: readonly { readonly name?: unknown }[]): string[] {
  const names = new Set<string>();
  declared.forEach(({ name }, index) => {
    let wanted = (typeof name === 'string' && name.slice(0, 200)) || `Variant ${index + 1}`;
    while (names.has(wanted)) wanted += ` (${index + 1})`;
    names.add(wanted);
  });
  return [...names];
}

/** KHR_materials_variants, for a model whose primitives came from `sources`. A mapping that is out of range is ignored. */
export function readVariants(
  { extensions, materials }: Gltf,
  sources: readonly GltfPrimitive[],
  indexOf: (material: GltfMaterial) => number,
): Variant[] | undefined {
  const declared = extensions?.KHR_materials_variants?.variants ?? [];
  if (declared.length === 0) return undefined;
  const variants = variantNames(declared).map((name) => ({ name, materials: {} as Record<number, number> }));
  sources.forEach((source, primitive) => {
    for (const { material, variants: users } of source.extensions?.KHR_materials_variants?.mappings ?? []) {
      for (const user of users)
        if (variants[user] && materials[material]) variants[user].materials[primitive] = indexOf(materials[material]);
    }
  });
  return variants;
}
