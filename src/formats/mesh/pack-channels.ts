/** One picture from channels of several, as glTF wants opacity beside colour, and metalness beside roughness. */
import { clamp } from '../../geometry/maths/clamp.ts';
import type { TextureUse, Wrap } from '../../geometry/looks/material.ts';
import type { RasterImage, Size } from '../../geometry/pictures/raster-image.ts';

/** `coverage` is the alpha of a picture that is see-through anywhere, and the luminance of any other. */
export type Channel = 'red' | 'green' | 'blue' | 'alpha' | 'luminance' | 'coverage';
export const RGBA: readonly Channel[] = ['red', 'green', 'blue', 'alpha'];

/** How a picture lies on the surface. Its transform may scale and move, but not turn. */
export type Layout = Pick<TextureUse, 'wrap' | 'transform'>;

export interface ChannelSource {
  readonly picture: RasterImage;
  readonly layout: Layout;
  readonly channel: Channel;
  /** A value v from 0 to 1 becomes `base + gain * v`. */
  readonly base: number;
  readonly gain: number;
}

/** A picture that repeats is given room for each repeat, up to this side or its own. */
const MAX_TILED_SIDE = 4096;
const PLAIN: Layout = { wrap: ['repeat', 'repeat'] };

function hasAlpha({ pixels }: RasterImage): boolean {
  for (let at = 3; at < pixels.length; at += 4) if (pixels[at] < 255) return true;
  return false;
}

/** A byte for each texel. */
function valuesOf({ picture, channel, base, gain }: ChannelSource): Uint8Array {
  const { pixels } = picture;
  const levels = Uint8ClampedArray.from({ length: 256 }, (_, byte) => 255 * base + gain * byte);
  const place = RGBA.indexOf(channel === 'coverage' && hasAlpha(picture) ? 'alpha' : channel);
  const values = new Uint8Array(pixels.length / 4);
  for (let i = 0, at = 0; i < values.length; i++, at += 4) {
    const byte = place >= 0 ? pixels[at + place] : (54 * pixels[at] + 183 * pixels[at + 1] + 19 * pixels[at + 2]) >> 8;
    values[i] = levels[byte];
  }
  return values;
}

/** For each of `count` new texels along one axis: the two of the `side` old ones around it, and the second's share. */
function neighbours(
  count: number,
  side: number,
  wrap: Wrap,
  scale = 1,
  offset = 0,
): [Int32Array, Int32Array, Float32Array] {
  const wrapped = (texel: number): number =>
    wrap === 'repeat' ? ((texel % side) + side) % side : clamp(texel, 0, side - 1);
  const places = Array.from({ length: count }, (_, i) => ((scale * (i + 0.5)) / count + offset) * side - 0.5);
  return [
    Int32Array.from(places, (place) => wrapped(Math.floor(place))),
    Int32Array.from(places, (place) => wrapped(Math.floor(place) + 1)),
    Float32Array.from(places, (place) => place - Math.floor(place)),
  ];
}

/** Fills one channel of `packed`, filtering bilinearly. `transform` leads from its coordinates to the source's. */
function fill(packed: RasterImage, place: number, source: ChannelSource, transform: Layout['transform']): void {
  const { width, height, pixels } = packed;
  const { picture, layout } = source;
  const values = valuesOf(source);
  if (!transform && width === picture.width && height === picture.height) {
    for (let i = 0; i < values.length; i++) pixels[4 * i + place] = values[i];
    return;
  }
  const [lefts, rights, across] = neighbours(width, picture.width, layout.wrap[0], transform?.[0], transform?.[4]);
  const [tops, bottoms, down] = neighbours(height, picture.height, layout.wrap[1], transform?.[3], transform?.[5]);
  for (let y = 0, at = place; y < height; y++) {
    const [top, bottom] = [tops[y] * picture.width, bottoms[y] * picture.width];
    for (let x = 0; x < width; x++, at += 4) {
      const upper = values[top + lefts[x]] * (1 - across[x]) + values[top + rights[x]] * across[x];
      const lower = values[bottom + lefts[x]] * (1 - across[x]) + values[bottom + rights[x]] * across[x];
      pixels[at] = upper + (lower - upper) * down[y] + 0.5;
    }
  }
}

export const liesAlike = (a: Layout, b: Layout): boolean => String(a.transform) === String(b.transform);

function tiledSize({ picture, layout }: ChannelSource): Size {
  const tiled = (side: number, repeats = 1): number =>
    clamp(Math.ceil(side * Math.abs(repeats)), side, Math.max(side, MAX_TILED_SIDE));
  return { width: tiled(picture.width, layout.transform?.[0]), height: tiled(picture.height, layout.transform?.[3]) };
}

/**
 * `sources` are for red, green, blue and alpha, and a channel without one is full. The result is as fine as the finest
 * of them. If they lie differently on the surface, it shows them as they lie on the unit square of texture coordinates.
 */
export function packChannels(sources: readonly (ChannelSource | undefined)[]): {
  picture: RasterImage;
  layout: Layout;
} {
  const given = sources.filter((source) => !!source);
  const areAlike = given.every(({ layout }) => liesAlike(layout, given[0].layout));
  const sizes = given.map((source) => (areAlike ? source.picture : tiledSize(source)));
  const [width, height] = (['width', 'height'] as const).map((side) => Math.max(...sizes.map((size) => size[side])));
  const picture = { width, height, pixels: new Uint8Array(4 * width * height).fill(255) };
  sources.forEach((source, place) => {
    if (source) fill(picture, place, source, areAlike ? undefined : source.layout.transform);
  });
  return { picture, layout: areAlike ? given[0].layout : PLAIN };
}

/** Whether much of what a source lets show is half see-through, as in a veil, rather than only the edge of a cut-out. */
export function isGradual(source: ChannelSource): boolean {
  const counts = new Uint32Array(8);
  const values = valuesOf(source);
  for (let i = 0; i < values.length; i++) counts[values[i] >> 5]++;
  const partial = values.length - counts[0] - counts[7];
  return 2 * partial > counts[7];
}
