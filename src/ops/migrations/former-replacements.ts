/**
 * The first release named the replacement of a KTX2 texture by the hash of a PNG that its own encoder had made of it. No
 * other encoder gives those bytes, and nothing else was recorded, so such a picture is matched to its texture by its looks.
 */
import { readBytes } from '../formats/bytes/read.ts';
import { decodePicture } from '../formats/picture/decode.ts';
import type { EncodedImage } from '../geometry/looks/material.ts';
import type { RasterImage } from '../geometry/pictures/raster-image.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';
import { inCurrentFolder, isFormerReplacement, replacementPath } from './replaced-images.ts';

/** About so many texels of each picture are compared. */
const SAMPLES = 65536;

/** Some texels, the same ones for every picture of its size. They are scattered, since filters are used on regular patterns. */
function sampleOf({ width, height, pixels }: RasterImage): RasterImage {
  const count = width * height;
  const sample = new Uint8Array(4 * Math.min(count, SAMPLES));
  for (let i = 0; 4 * i < sample.length; i++) {
    const texel = count <= SAMPLES ? i : Math.floor(((i * Math.SQRT2) % 1) * count);
    sample.set(pixels.subarray(4 * texel, 4 * texel + 4), 4 * i);
  }
  return { width, height, pixels: sample };
}

async function sampled(image: EncodedImage): Promise<RasterImage | undefined> {
  const picture = await decodePicture(image);
  return picture && sampleOf(picture);
}

/**
 * A filter keeps a texture's size, its alpha and its mean colour, and only weakens frequencies, so what is left correlates
 * with the texture. This is that correlation, less the differences in what is kept.
 */
function likeness(filtered: RasterImage, texture: RasterImage): number {
  if (filtered.width !== texture.width || filtered.height !== texture.height) return -Infinity;
  const [a, b, count] = [filtered.pixels, texture.pixels, filtered.pixels.length / 4];
  let [covariance, varianceA, varianceB, difference] = [0, 0, 0, 0];
  for (let channel = 0; channel < 3; channel++) {
    let [sumA, sumB] = [0, 0];
    for (let at = channel; at < a.length; at += 4) [sumA, sumB] = [sumA + a[at], sumB + b[at]];
    for (let at = channel; at < a.length; at += 4) {
      const [offA, offB] = [a[at] - sumA / count, b[at] - sumB / count];
      covariance += offA * offB;
      varianceA += offA * offA;
      varianceB += offB * offB;
    }
    difference += Math.abs(sumA - sumB);
  }
  for (let at = 3; at < a.length; at += 4) difference += Math.abs(a[at] - b[at]);
  return covariance / (Math.sqrt(varianceA * varianceB) || 1) - difference / count / 255;
}

/** The asset's files with every replacement under its present name. `textures` are all of its own, unfiltered. */
export async function renameReplacements(
  files: readonly SourceFile[],
  textures: readonly EncodedImage[],
): Promise<SourceFile[]> {
  const paths = await Promise.all(textures.map(replacementPath));
  const former = files.filter(isFormerReplacement).map(inCurrentFolder);
  const unnamed = former.filter(({ path }) => !paths.includes(path));
  const candidates = new Map<string, RasterImage | undefined>();
  for (const [index, texture] of unnamed.length > 0 ? textures.entries() : [])
    if (texture.sourceHash && !candidates.has(paths[index])) candidates.set(paths[index], await sampled(texture));

  const pairs: { file: SourceFile; path: string; likeness: number }[] = [];
  for (const file of candidates.size > 0 ? unnamed : []) {
    const filtered = await sampled({ name: file.path, mimeType: 'image/png', bytes: await readBytes(file.blob) });
    for (const [path, texture] of candidates)
      if (filtered && texture) pairs.push({ file, path, likeness: likeness(filtered, texture) });
  }
  // A texture has one replacement at most, so the surest pairs go first.
  const pathOf = new Map<SourceFile, string>();
  for (const { file, path } of pairs
    .filter((pair) => pair.likeness > -Infinity)
    .sort((a, b) => b.likeness - a.likeness))
    if (!pathOf.has(file) && candidates.delete(path)) pathOf.set(file, path);

  const others = files.filter((file) => !isFormerReplacement(file));
  const renamed = former.map((file) => ({ ...file, path: pathOf.get(file) ?? file.path }));
  // A texture that was filtered again has a newer replacement.
  return [...others, ...renamed.filter(({ path }) => !others.some((file) => file.path === path))];
}
