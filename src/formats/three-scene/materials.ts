/* oxlint-disable no-restricted-imports -- the materials and textures that the loaders return */
import { ClampToEdgeWrapping, MirroredRepeatWrapping, Texture } from 'three';
import type { BufferGeometry, Color, MeshPhongMaterial, MeshPhysicalMaterial, Material as ThreeMaterial } from 'three';
import { clamp } from '../../geometry/maths/clamp.ts';
import { DEFAULT_MATERIAL, type Material, type TextureUse, type Wrap } from '../../geometry/looks/material.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { WHITE_MATERIAL } from '../mesh/primitive.ts';
import type { TextureMap } from '../obj/maps.ts';
import { roughnessOfShininess } from '../obj/mtl.ts';
import { colorMaps, UNREAD, type MtlTextures } from '../obj/textures.ts';

type Source = Partial<Omit<MeshPhysicalMaterial, 'type'> & Pick<MeshPhongMaterial, 'shininess'>>;

/** A texture that only names its file, since three.js cannot decode pictures in a worker or in Node. */
export function namedTexture(map: Pick<TextureMap, 'path'> & Partial<TextureMap>): Texture {
  const texture = new Texture();
  texture.userData.map = map;
  return texture;
}

const wrapOf = (mode: number): Wrap =>
  mode === ClampToEdgeWrapping ? 'clamp-to-edge' : mode === MirroredRepeatWrapping ? 'mirror-repeat' : 'repeat';

function mapOf(texture: Texture | null | undefined): TextureMap | undefined {
  if (!texture?.userData.map) return undefined;
  if (texture.matrixAutoUpdate) texture.updateMatrix();
  const [a, b, , c, d, , e, f] = texture.matrix.elements;
  // The same transform, for a v that runs down from the top.
  const transform = [a, 0 - b, 0 - c, d, c + e, 1 - d - f] as const;
  const isMoved = transform.every(Number.isFinite) && transform.join() !== '1,0,0,1,0,0';
  const layout = { wrap: [wrapOf(texture.wrapS), wrapOf(texture.wrapT)], ...(isMoved && { transform }) };
  return { base: 0, gain: 1, strength: 1, layout, ...texture.userData.map };
}

const share = (value: number | undefined, otherwise: number): number =>
  Number.isFinite(value) ? clamp(value!, 0, 1) : otherwise;

function rgbOf(color: Color | undefined, factor = 1): Vec3 {
  const [red, green, blue] = (color?.toArray() ?? [0, 0, 0]).map((value) => clamp(value * factor || 0, 0, 1e6));
  return [red, green, blue];
}

/** For a mesh with these attributes. Vertex colours take the place of the base colour, unless there is a colour map. */
export async function toMaterial(
  given: ThreeMaterial | undefined,
  attributes: BufferGeometry['attributes'],
  textures: MtlTextures,
): Promise<Material> {
  if (!given) return attributes.color ? WHITE_MATERIAL : DEFAULT_MATERIAL;
  const source = given as unknown as Source;
  const map = (texture: Texture | null | undefined): TextureMap | undefined => attributes.uv && mapOf(texture);
  const placed = (made: { use: TextureUse } | undefined, texture?: Texture | null): TextureUse | undefined =>
    made && { ...made.use, uvSet: texture?.channel === 1 && attributes.uv1 ? 1 : 0 };

  const [metallic, opacity, cutoff] = [
    share(source.metalness, 0),
    share(source.opacity, 1),
    share(source.alphaTest, 0),
  ];
  const base = await textures.of([...colorMaps(map(source.map)), map(source.alphaMap) ?? UNREAD]);
  const finish = await textures.of([
    UNREAD,
    map(source.roughnessMap),
    map(source.metalnessMap) ?? (metallic > 0 ? undefined : UNREAD),
  ]);
  const shade = await textures.of([map(source.aoMap)]);
  const glow = await textures.of(colorMaps(map(source.emissiveMap)));
  const bumps = await textures.of(colorMaps(map(source.normalMap)));

  // In an FBX's Phong and Lambert materials, a map takes the place of its colour.
  const isPhysical = !!source.isMeshStandardMaterial;
  const isWhite = base?.holds[0] ? !isPhysical : !!attributes.color;
  const [red, green, blue] = isWhite ? [1, 1, 1] : rgbOf(source.color).map((value) => Math.min(1, value));
  const roughness = source.roughness ?? roughnessOfShininess(source.shininess);
  const isCutOut = !isPhysical && !!source.alphaMap && !!base && !base.isGradual;
  const clearcoat = share(source.clearcoat, 0);
  return {
    ...DEFAULT_MATERIAL,
    name: String(given.name ?? ''),
    baseColor: [red, green, blue, opacity],
    // Where a map is missing, its factor of 1 would give a mirror or chalk.
    metallic: source.metalnessMap && !finish?.holds[2] ? 0 : metallic,
    roughness: share(source.roughnessMap && !finish?.holds[1] ? undefined : roughness, DEFAULT_MATERIAL.roughness),
    emissive:
      glow && !isPhysical
        ? [1, 1, 1]
        : source.emissiveMap && !glow
          ? [0, 0, 0]
          : rgbOf(source.emissive, source.emissiveIntensity),
    alphaMode:
      cutoff > 0 || (isCutOut && opacity === 1)
        ? 'mask'
        : opacity < 1 || (base && source.transparent)
          ? 'blend'
          : 'opaque',
    alphaCutoff: cutoff || DEFAULT_MATERIAL.alphaCutoff,
    baseColorTexture: placed(base, source.map),
    metallicRoughnessTexture: placed(finish, source.roughnessMap ?? source.metalnessMap),
    occlusionTexture: placed(shade, source.aoMap),
    emissiveTexture: placed(glow, source.emissiveMap),
    normalTexture: placed(bumps, source.normalMap),
    ...(clearcoat > 0 && { clearcoat, clearcoatRoughness: share(source.clearcoatRoughness, 0) }),
  };
}
