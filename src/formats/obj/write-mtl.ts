/** Materials as an MTL file with the keywords of its PBR extension, and the pictures that it names. */
import type { EncodedImage, Material, TextureUse } from '../../geometry/looks/material.ts';
import { saturate } from '../../geometry/maths/clamp.ts';
import { linearFromSrgb, srgbFromLinear } from '../../geometry/pictures/srgb.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { decodePicture } from '../picture/decode.ts';
import { withoutMetadata } from '../picture/without-metadata.ts';
import { writePng } from '../png/write.ts';
import { asWord } from './write.ts';

const MOST_SHININESS = 1000;
const WHITE = [1, 1, 1];

/** What the names of an OBJ's side files begin with. Many programs read no spaces or options in them. */
export const sideStem = (stem: string): string => stem.replace(/^-|[^\p{L}\p{N}._-]/gu, '_');

export const isSideFileOf = (stem: string, name: string): boolean =>
  name.startsWith(sideStem(stem)) && /^(\.mtl|-texture-\d+\.\w+)$/.test(name.slice(sideStem(stem).length));

/** An OBJ has one set of texture coordinates, so this texture's set and transform count for its whole material. */
export const leadingTexture = (material: Material): TextureUse | undefined =>
  material.baseColorTexture ??
  material.normalTexture ??
  material.metallicRoughnessTexture ??
  material.emissiveTexture ??
  material.clearcoatTexture;

function liesAsLeading(use: TextureUse, material: Material): boolean {
  const { uvSet, transform } = leadingTexture(material)!;
  return use.uvSet === uvSet && String(use.transform) === String(transform);
}

const number = (value: number): number => Number(value.toFixed(6));
const color = (linear: readonly number[]): string =>
  linear
    .slice(0, 3)
    .map((value) => number(srgbFromLinear(saturate(value))))
    .join(' ');

/** Programs disagree on whether `Kd` multiplies its map, so the picture takes the tint. All read PNG and JPEG. */
async function pictureFile(image: EncodedImage, tint: readonly number[]): Promise<Blob> {
  const isReady = String(tint) === String(WHITE) && /^image\/(png|jpeg)$/.test(image.mimeType);
  const picture = isReady ? undefined : await decodePicture(image);
  if (!picture) return new Blob([await withoutMetadata(image.bytes)], { type: image.mimeType });
  tint.forEach((factor, channel) => {
    const tinted = Uint8ClampedArray.from(
      { length: 256 },
      (_, byte) => 255 * srgbFromLinear(factor * linearFromSrgb(byte / 255)),
    );
    for (let at = channel; at < picture.pixels.length; at += 4) picture.pixels[at] = tinted[picture.pixels[at]];
  });
  return writePng(picture);
}

/** Gives a map's options and file, or nothing if the OBJ cannot show it. */
type MapWriter = (use: TextureUse | undefined, tint?: readonly number[]) => Promise<string | undefined>;

async function statementsOf(material: Material, mapOf: MapWriter): Promise<string[]> {
  const { baseColor, emissive, roughness, metallic, alphaMode, clearcoat, sheen, anisotropy, ior } = material;
  const base = await mapOf(material.baseColorTexture, baseColor);
  const glow = await mapOf(material.emissiveTexture, emissive);
  const finish = await mapOf(material.metallicRoughnessTexture);
  const bumps = await mapOf(material.normalTexture);
  const coat = clearcoat ? await mapOf(material.clearcoatTexture) : undefined;
  const channel = (name: string, gain: number, map?: string): string | undefined =>
    map && `-imfchan ${name} ${gain === 1 ? '' : `-mm 0 ${number(gain)} `}${map}`;
  const values = {
    Kd: color(base ? WHITE : baseColor),
    // Without its map, a glow that was meant for a few spots would cover the whole surface.
    Ke: color(glow ? WHITE : material.emissiveTexture ? [0, 0, 0] : emissive),
    Ns: number(Math.min(MOST_SHININESS, 2 / roughness ** 4 - 2)),
    Ni: ior && number(ior),
    d: number(alphaMode === 'blend' ? baseColor[3] : 1),
    illum: 2,
    Pr: number(roughness),
    Pm: number(metallic),
    Pc: clearcoat && number(clearcoat),
    Pcr: clearcoat && number(material.clearcoatRoughness ?? 0),
    Ps: sheen && number(Math.max(...sheen.color)),
    aniso: anisotropy && number(anisotropy.strength),
    anisor: anisotropy && number(anisotropy.radians / (2 * Math.PI)),
    map_Kd: base,
    map_d: alphaMode === 'opaque' ? undefined : channel('m', 1, base),
    map_Ke: glow,
    map_Pr: channel('g', roughness, finish),
    map_Pm: metallic > 0 ? channel('b', metallic, finish) : undefined,
    map_Pc: channel('r', clearcoat ?? 1, coat),
    norm: bumps && `-bm ${number(material.normalScale)} ${bumps}`,
  };
  return Object.entries(values).flatMap(([keyword, value]) => (value === undefined ? [] : `${keyword} ${value}\n`));
}

export interface WrittenMtl {
  /** The MTL comes first. */
  readonly files: readonly SourceFile[];
  /** The name that each material has in it. */
  readonly names: ReadonlyMap<Material, string>;
}

export async function writeMtl(
  materials: Iterable<Material>,
  images: readonly EncodedImage[],
  stem: string,
): Promise<WrittenMtl> {
  const files: SourceFile[] = [];
  // Copies of an object share their pictures' bytes.
  const paths = new Map<Uint8Array, Map<string, string>>();
  const pathOf = async (image: EncodedImage, tint: readonly number[]): Promise<string> => {
    const byTint = paths.get(image.bytes) ?? new Map<string, string>();
    if (!byTint.has(String(tint))) {
      const blob = await pictureFile(image, tint);
      const path = `${sideStem(stem)}-texture-${files.length + 1}.${blob.type.split('/')[1].replace('jpeg', 'jpg')}`;
      files.push({ path, blob });
      paths.set(image.bytes, byTint.set(String(tint), path));
    }
    return byTint.get(String(tint))!;
  };
  const [names, taken, text] = [new Map<Material, string>(), new Map<string, number>(), ['# Written by Tessera\n']];
  for (const material of materials) {
    const word = asWord(material.name);
    let name = word;
    while (taken.has(name)) name = `${word}_${taken.set(word, taken.get(word)! + 1).get(word)}`;
    taken.set(name, 1);
    names.set(material, name);
    const mapOf: MapWriter = async (use, tint = WHITE) => {
      if (!use || !liesAsLeading(use, material)) return undefined;
      const path = await pathOf(images[use.image], tint.slice(0, 3).map(saturate));
      return use.wrap.every((wrap) => wrap === 'clamp-to-edge') ? `-clamp on ${path}` : path;
    };
    text.push(`\nnewmtl ${name}\n`, ...(await statementsOf(material, mapOf)));
  }
  return { files: [{ path: `${sideStem(stem)}.mtl`, blob: new Blob(text) }, ...files], names };
}
