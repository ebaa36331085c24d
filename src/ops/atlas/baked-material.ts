/** From the looks that were sampled to a material, and for an atlas its pictures. */
import { WHITE_MATERIAL } from '../../formats/mesh/primitive.ts';
import { writePngBands } from '../../formats/png/write.ts';
import { ALONE, type Team } from '../../formats/team/team.ts';
import { brightestGlow } from '../../geometry/looks/appearance.ts';
import type { BakedMaps, MapName } from '../../geometry/looks/atlas.ts';
import type { EncodedImage, Material, TextureUse } from '../../geometry/looks/material.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import type { RasterImage } from '../../geometry/pictures/raster-image.ts';
import { takeTurns } from '../../geometry/work/in-spans.ts';

const IMAGE_NAMES: Readonly<Record<MapName, string>> = {
  color: 'Base colour',
  finish: 'Occlusion, roughness and metalness',
  glow: 'Emission',
  normal: 'Normals',
};
/** Of pixels, which are handed on in one turn. */
const BAND_BYTES = 1 << 19;
/** Of one map, for each worker that compresses. */
const TEXELS_PER_WORKER = 2 ** 18;

/** White, with a finish whose shares run from 0 to 255. */
export function plainMaterial(roughness: number, metallic: number, sources: readonly Material[]): Material {
  const unlit = sources.every((source) => source.unlit);
  return { ...WHITE_MATERIAL, name: 'Baked', roughness: roughness / 255, metallic: metallic / 255, unlit };
}

const hasAlpha = ({ seen }: BakedMaps, name: MapName): boolean => seen[name].clear >>> 24 !== 0;

/**
 * The material, and the maps that are its images, in order. A map that would be the same all over is left out, apart from the
 * base colour and the normals.
 */
export function texturedMaterial(
  maps: BakedMaps,
  sources: readonly Material[],
): { material: Material; names: MapName[] } {
  const { finish, glow } = maps.seen;
  const names: MapName[] = [];
  const texture = (name: MapName): TextureUse => ({
    image: names.push(name) - 1,
    uvSet: 0,
    wrap: ['clamp-to-edge', 'clamp-to-edge'],
    filter: 'linear',
  });

  const plain = plainMaterial((finish.set >> 8) & 255, (finish.set >> 16) & 255, sources);
  let material: Material = { ...plain, baseColorTexture: texture('color') };
  if (hasAlpha(maps, 'color'))
    material = { ...material, alphaMode: sources.some(({ alphaMode }) => alphaMode === 'blend') ? 'blend' : 'mask' };
  if (material.unlit) return { material, names };

  if ((finish.set & finish.clear) !== 0) {
    const use = texture('finish');
    const occlusionTexture = finish.clear & 255 ? use : undefined;
    material = { ...material, metallic: 1, roughness: 1, metallicRoughnessTexture: use, occlusionTexture };
  }
  if ((glow.set & 0xffffff) !== 0) {
    const strength = brightestGlow(sources);
    material = { ...material, emissive: [strength, strength, strength], emissiveTexture: texture('glow') };
  }
  return { material: { ...material, normalTexture: texture('normal') }, names };
}

/**
 * The team for the maps of one atlas. Each worker first compresses a trial piece, since loading and optimising its code takes
 * about as long as its share of the maps.
 */
export function hireEncoders(everyone: Team, side: number): Team {
  const count = Math.min(everyone.size, side ** 2 / TEXELS_PER_WORKER);
  const team = everyone.hire(count);
  if (team === ALONE) return team;
  const random = seededRandom(1);
  const trial = new Uint8Array(BAND_BYTES / 2).map(() => (random() < 0.8 ? 0 : 3 * random()));
  // A worker that fails here fails again with the maps.
  for (let worker = 0; worker < count; worker++)
    team.run('pngRows', { rows: trial.slice(), above: new Uint8Array(4 * side), channels: 3 }).catch(() => undefined);
  return team;
}

/** A PNG. The calling thread only cuts it into pieces, in turns with the page, for the team to compress. */
export async function encodeMap(
  maps: BakedMaps,
  name: MapName,
  { width, height, pixels }: RasterImage,
  team: Team,
  signal?: AbortSignal,
): Promise<EncodedImage> {
  const bandBytes = 4 * width * Math.ceil(BAND_BYTES / (4 * width));
  async function* bands(): AsyncGenerator<Uint8Array> {
    for (let at = 0; at < pixels.length; at += bandBytes) {
      await takeTurns(signal);
      yield pixels.subarray(at, at + bandBytes);
    }
  }
  const png = await writePngBands({ width, height, hasAlpha: hasAlpha(maps, name) }, bands(), team);
  return { name: IMAGE_NAMES[name], mimeType: png.type, bytes: new Uint8Array(await png.arrayBuffer()) };
}
