/** MTL files, and how their Phong materials map to metallic-roughness ones. */
import { saturate } from '../../geometry/clamp.ts';
import { DEFAULT_MATERIAL, type Material, type TextureUse } from '../../geometry/material.ts';
import { linearFromSrgb } from '../../geometry/srgb.ts';
import type { Vec3 } from '../../geometry/vec3.ts';
import { asPlainText } from '../bytes/encoding.ts';
import { TextCursor } from '../bytes/text-cursor.ts';
import { plainTextureUse, type ImageList } from '../mesh/images.ts';
import type { SourceFile } from '../source.ts';
import { materialName, unquote, withoutComment } from './names.ts';

/** The rest of each line of one material, by its keyword in lower case. */
export type MtlStatements = Map<string, string>;

interface TextureMap {
  readonly path: string;
  readonly options: Map<string, string[]>;
}

const LONGEST_STATEMENT = 4096;
/** Options with one value. The others have up to three numbers. */
const WORD_OPTIONS = /^-(blendu|blendv|cc|clamp|imfchan|type|colorspace)$/;
const NUMBER_OPTIONS = /^-(o|s|t|mm|bm|boost|texres)$/;

const toNumber = (word: string): number => (word === '' ? NaN : Number(word.replace(',', '.')));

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

function parseMap(statement: string | undefined): TextureMap | undefined {
  let rest = statement ?? '';
  const peek = (): string => /^\S+(?=\s)/.exec(rest)?.[0] ?? '';
  const take = (): string => {
    const word = peek();
    rest = rest.slice(word.length).trimStart();
    return word;
  };
  const options = new Map<string, string[]>();
  while (WORD_OPTIONS.test(peek()) || NUMBER_OPTIONS.test(peek())) {
    const option = take();
    const values = [take()];
    while (NUMBER_OPTIONS.test(option) && values.length < 3 && Number.isFinite(toNumber(peek()))) values.push(take());
    options.set(option, values);
  }
  const path = unquote(rest.replace(/\s-bm\s+\S+$/, '').trim());
  return path === '' ? undefined : { path, options };
}

function textureMaps(statements: MtlStatements): Record<'color' | 'emissive' | 'normal', TextureMap | undefined> {
  // A bump map holds heights, but Blender writes normal maps under that keyword; only the name can tell.
  const bump = parseMap(statements.get('map_bump') ?? statements.get('bump'));
  const bumpAsNormal = bump && /normal|nrm|[-_](n|nor|norm|ddn)[._]/i.test(bump.path) ? bump : undefined;
  return {
    color: parseMap(statements.get('map_kd')),
    emissive: parseMap(statements.get('map_ke')),
    normal: parseMap(statements.get('norm') ?? statements.get('map_kn')) ?? bumpAsNormal,
  };
}

/** The textures that `toMaterial` reads. */
export function texturePaths(statements: MtlStatements): string[] {
  return Object.values(textureMaps(statements)).flatMap((map) => map?.path ?? []);
}

function textureUse(image: number, { options }: TextureMap): TextureUse {
  const pair = (option: string, absent: number): number[] =>
    [0, 1]
      .map((i) => toNumber(options.get(option)?.[i] ?? ''))
      .map((value) => (Number.isFinite(value) ? value : absent));
  const [[scaleU, scaleV], [offsetU, offsetV]] = [pair('-s', 1), pair('-o', 0)];
  const wrap = options.get('-clamp')?.[0] === 'on' ? 'clamp-to-edge' : 'repeat';
  return {
    ...plainTextureUse(image),
    wrap: [wrap, wrap],
    // The file's v runs up from the bottom row, and ours down from the top.
    ...((options.has('-s') || options.has('-o')) && {
      transform: [scaleU, 0, 0, scaleV, offsetU, 1 - scaleV - offsetV],
    }),
  };
}

export interface MtlMaterial {
  readonly material: Material;
  /** Its base colour texture holds colours, and not only a cut-out. */
  readonly hasColorMap: boolean;
}

export async function toMaterial(
  name: string,
  statements: MtlStatements,
  library: SourceFile,
  images: ImageList,
): Promise<MtlMaterial> {
  const numbers = (keyword: string): number[] =>
    (statements.get(keyword) ?? '').split(/\s+/).map(toNumber).filter(Number.isFinite);
  const scalar = (keyword: string): number | undefined => numbers(keyword)[0];
  const color = (keyword: string): Vec3 | undefined => {
    const values = numbers(keyword).map((value) => linearFromSrgb(saturate(value)));
    return values.length > 0 ? [values[0], values[1] ?? values[0], values[2] ?? values[0]] : undefined;
  };
  const texture = async (map: TextureMap | undefined): Promise<TextureUse | undefined> => {
    const image = map && (await images.addSideFile(library, map.path));
    return map && image !== undefined ? textureUse(image, map) : undefined;
  };

  const maps = textureMaps(statements);
  const [baseColorTexture, emissiveTexture] = [await texture(maps.color), await texture(maps.emissive)];
  // Exporters leave any Kd beside a texture, black included, and do not mean it as a tint.
  const [red, green, blue] = baseColorTexture ? [1, 1, 1] : (color('kd') ?? DEFAULT_MATERIAL.baseColor);
  // MeshLab writes "Tr 1" for opaque, and nobody means a surface to be invisible.
  const opacity = saturate(scalar('d') ?? 1 - (scalar('tr') ?? 0)) || 1;
  const shininess = scalar('ns');
  // Walter et al.'s match of a Phong exponent to a microfacet width, which is the square of roughness.
  const roughness = shininess === undefined ? DEFAULT_MATERIAL.roughness : (2 / (Math.max(0, shininess) + 2)) ** 0.25;
  const material: Material = {
    ...DEFAULT_MATERIAL,
    name,
    baseColor: [red, green, blue, opacity],
    metallic: saturate(scalar('pm') ?? 0),
    roughness: saturate(scalar('pr') ?? roughness),
    emissive: emissiveTexture ? [1, 1, 1] : (color('ke') ?? [0, 0, 0]),
    alphaMode: opacity < 1 ? 'blend' : statements.has('map_d') && baseColorTexture ? 'mask' : 'opaque',
    baseColorTexture,
    emissiveTexture,
    normalTexture: await texture(maps.normal),
  };
  return { material, hasColorMap: !!baseColorTexture };
}
