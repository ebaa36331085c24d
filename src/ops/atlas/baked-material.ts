/** From the looks that were sampled to a material, and for an atlas its pictures. */
import { WHITE_MATERIAL } from '../../formats/mesh/primitive.ts';
import { writePng } from '../../formats/png/write.ts';
import { brightestGlow, LOOK } from '../../geometry/looks/appearance.ts';
import type { EncodedImage, Material, TextureUse } from '../../geometry/looks/material.ts';
import { tangentNormals } from './normal-map.ts';
import { nearestInUse } from './texels.ts';
import type { Atlas } from './unwrap.ts';

export function wordOfEach(looks: Uint32Array, word: number): Uint32Array<ArrayBuffer> {
  const words = new Uint32Array(looks.length / LOOK.words);
  for (let i = 0; i < words.length; i++) words[i] = looks[LOOK.words * i + word];
  return words;
}

/** Of one byte, from 0 to 1. */
function meanOf(pixels: Uint32Array, byte: number): number {
  return pixels.reduce((sum, pixel) => sum + ((pixel >>> (8 * byte)) & 255), 0) / (255 * pixels.length);
}

/** White, with the source's mean finish. */
export function meanMaterial(looks: Uint32Array, sources: readonly Material[]): Material {
  const finishes = wordOfEach(looks, LOOK.finish);
  const unlit = sources.every((source) => source.unlit);
  return { ...WHITE_MATERIAL, name: 'Baked', roughness: meanOf(finishes, 1), metallic: meanOf(finishes, 2), unlit };
}

/** A map that would be the same all over is left out, apart from the base colour and the normals. */
export async function texturedMaterial(
  atlas: Atlas,
  triangleOfTexel: Int32Array,
  looks: Uint32Array,
  sources: readonly Material[],
): Promise<{ material: Material; images: EncodedImage[] }> {
  const nearest = nearestInUse(triangleOfTexel, atlas.side);
  const images: EncodedImage[] = [];
  const texture = async (name: string, values: Uint32Array): Promise<TextureUse> => {
    const pixels = new Uint8Array(new Uint32Array(nearest).map((index) => values[index]).buffer);
    const png = await writePng({ width: atlas.side, height: atlas.side, pixels });
    const image = images.push({ name, mimeType: png.type, bytes: new Uint8Array(await png.arrayBuffer()) }) - 1;
    return { image, uvSet: 0, wrap: ['clamp-to-edge', 'clamp-to-edge'], filter: 'linear' };
  };

  const [colors, finishes, glows] = [LOOK.color, LOOK.finish, LOOK.glow].map((word) => wordOfEach(looks, word));
  let material: Material = { ...meanMaterial(looks, sources), baseColorTexture: await texture('Base colour', colors) };
  if (meanOf(colors, 3) < 1)
    material = { ...material, alphaMode: sources.some(({ alphaMode }) => alphaMode === 'blend') ? 'blend' : 'mask' };
  if (material.unlit) return { material, images };

  if (finishes.some((finish) => finish !== finishes[0])) {
    const use = await texture('Occlusion, roughness and metalness', finishes);
    const occlusionTexture = meanOf(finishes, 0) < 1 ? use : undefined;
    material = { ...material, metallic: 1, roughness: 1, metallicRoughnessTexture: use, occlusionTexture };
  }
  if (glows.some((glow) => (glow & 0xffffff) !== 0)) {
    const strength = brightestGlow(sources);
    const emissiveTexture = await texture('Emission', glows);
    material = { ...material, emissive: [strength, strength, strength], emissiveTexture };
  }
  const normalTexture = await texture('Normals', tangentNormals(atlas, triangleOfTexel, looks));
  return { material: { ...material, normalTexture }, images };
}
