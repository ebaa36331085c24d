/** MTL files, and how their materials, Phong's or those of the PBR extension, map to metallic-roughness ones. */
import { saturate } from '../../geometry/maths/clamp.ts';
import { DEFAULT_MATERIAL, type Material } from '../../geometry/looks/material.ts';
import { linearFromSrgb } from '../../geometry/pictures/srgb.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { asPlainText } from '../bytes/encoding.ts';
import { TextCursor } from '../bytes/text-cursor.ts';
import { textureMaps, toNumber, type MtlStatements } from './maps.ts';
import { materialName, withoutComment } from './names.ts';
import { colorMaps, UNREAD, type MtlTextures } from './textures.ts';

const LONGEST_STATEMENT = 4096;
/** The format has no keyword for it. */
const SHEEN_ROUGHNESS = 0.5;

/** Walter et al.'s match of a Phong exponent to a microfacet width, which is the square of roughness. */
export const roughnessOfShininess = (shininess: number | undefined): number =>
  shininess === undefined ? DEFAULT_MATERIAL.roughness : (2 / (Math.max(0, shininess) + 2)) ** 0.25;

export async function parseMtl(blob: Blob): Promise<Map<string, MtlStatements>> {
  const text = new TextCursor(await asPlainText(blob));
  const materials = new Map<string, MtlStatements>();
  let current: MtlStatements | undefined;
  while (await text.readMore()) {
    for (; text.seekWord(); text.nextLine()) {
      const [keyword, rest] = [text.word().toLowerCase(), text.restOfLine().slice(0, LONGEST_STATEMENT)];
      if (keyword === 'newmtl') materials.set(materialName(rest), (current = new Map()));
      else current?.set(keyword, withoutComment(rest));
    }
  }
  return materials;
}

/** The textures that `toMaterial` reads. */
export function texturePaths(statements: MtlStatements): string[] {
  return [...new Set(Object.values(textureMaps(statements)).flatMap((map) => map?.path ?? []))];
}

export interface MtlMaterial {
  readonly material: Material;
  /** Its base colour texture holds colours, and not only a cut-out. */
  readonly hasColorMap: boolean;
}

/** A map takes the place of its number or colour: exporters leave any value beside it, black and zero included. */
export async function toMaterial(name: string, statements: MtlStatements, textures: MtlTextures): Promise<MtlMaterial> {
  const numbers = (keyword: string): number[] =>
    (statements.get(keyword) ?? '').split(/\s+/).map(toNumber).filter(Number.isFinite);
  const scalar = (keyword: string): number | undefined => numbers(keyword)[0];
  const color = (keyword: string): Vec3 | undefined => {
    const values = numbers(keyword).map((value) => linearFromSrgb(saturate(value)));
    return values.length > 0 ? [values[0], values[1] ?? values[0], values[2] ?? values[0]] : undefined;
  };

  const maps = textureMaps(statements);
  const metallic = saturate(scalar('pm') ?? 0);
  const base = await textures.of([...colorMaps(maps.color), maps.opacity ?? UNREAD]);
  const finish = await textures.of([
    maps.occlusion ?? UNREAD,
    maps.roughness,
    maps.metalness ?? (metallic > 0 ? undefined : UNREAD),
  ]);
  const glow = await textures.of(colorMaps(maps.emissive));
  const bumps = await textures.of(colorMaps(maps.normal && { ...maps.normal, base: 0, gain: 1 }));
  const coat = await textures.of([maps.clearcoat]);
  const fibres = await textures.of(colorMaps(maps.sheen));

  const hasColorMap = !!base?.holds[0];
  const [red, green, blue] = hasColorMap ? [1, 1, 1] : (color('kd') ?? DEFAULT_MATERIAL.baseColor);
  // MeshLab writes "Tr 1" for opaque, and nobody means a surface to be invisible.
  const opacity = saturate(scalar('d') ?? 1 - (scalar('tr') ?? 0)) || 1;
  const roughness = roughnessOfShininess(scalar('ns'));
  const clearcoat = coat ? 1 : saturate(scalar('pc') ?? 0);
  const sheen = fibres ? 1 : saturate(scalar('ps') ?? 0);
  const anisotropy = saturate(scalar('aniso') ?? 0);
  const material: Material = {
    ...DEFAULT_MATERIAL,
    name,
    baseColor: [red, green, blue, opacity],
    metallic: finish?.holds[2] ? 1 : metallic,
    roughness: finish?.holds[1] ? 1 : saturate(scalar('pr') ?? roughness),
    emissive: glow ? [1, 1, 1] : (color('ke') ?? [0, 0, 0]),
    normalScale: maps.normal?.strength ?? 1,
    // If the opacity map is missing, the colour map's own alpha stands in for it.
    alphaMode: opacity < 1 || base?.isGradual ? 'blend' : base && maps.opacity ? 'mask' : 'opaque',
    baseColorTexture: base?.use,
    metallicRoughnessTexture: finish?.use,
    occlusionTexture: finish?.holds[0] ? finish.use : undefined,
    emissiveTexture: glow?.use,
    normalTexture: bumps?.use,
    ...(clearcoat > 0 && { clearcoat, clearcoatRoughness: saturate(scalar('pcr') ?? 0), clearcoatTexture: coat?.use }),
    ...(sheen > 0 && {
      sheen: { color: [sheen, sheen, sheen], roughness: SHEEN_ROUGHNESS },
      sheenColorTexture: fibres?.use,
    }),
    ...(anisotropy > 0 && { anisotropy: { strength: anisotropy, radians: 2 * Math.PI * (scalar('anisor') ?? 0) } }),
  };
  return { material, hasColorMap };
}
