/** From an MTL's maps, each a picture of its own, to textures laid out as glTF's are. */
import { sha256 } from 'hash-wasm';
import type { EncodedImage, TextureUse } from '../../geometry/looks/material.ts';
import type { RasterImage } from '../../geometry/pictures/raster-image.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { readBytes } from '../bytes/read.ts';
import { quote } from '../format-error.ts';
import { plainTextureUse, type ImageList } from '../mesh/images.ts';
import { isGradual, liesAlike, packChannels, RGBA, type Channel } from '../mesh/pack-channels.ts';
import type { ReadContext } from '../reader.ts';
import type { TextureMap } from './maps.ts';

/** The maps for a texture's red, green, blue and alpha. One that is absent is full, and one that is `UNREAD` may hold anything. */
export type ChannelMaps = readonly (TextureMap | undefined | typeof UNREAD)[];
export const UNREAD = null;

export interface Texture {
  readonly use: TextureUse;
  /** For each channel, whether it holds its map, whose picture may have been missing. */
  readonly holds: readonly boolean[];
  /** Its alpha is meant to be blended. */
  readonly isGradual: boolean;
}

type Found = TextureMap & { readonly image: EncodedImage };

/** The maps that fill red, green and blue from one picture. */
export const colorMaps = (map: TextureMap | undefined): ChannelMaps =>
  RGBA.slice(0, 3).map((channel) => map && { ...map, channel });

/**
 * Whether one picture holds every map in the right channel already. A map that names no channel is taken to be grey, or,
 * if it shares its picture with others, to be packed as in glTF.
 */
function isPacked(found: readonly (Found | undefined | typeof UNREAD)[]): boolean {
  const first = found.find((each) => !!each)!;
  return found.every((each, place) => {
    if (!each) return each === UNREAD;
    const { image, layout, channel = RGBA[place], base, gain } = each;
    return (
      image === first.image && liesAlike(layout, first.layout) && channel === RGBA[place] && base === 0 && gain === 1
    );
  });
}

/** The textures of one MTL file. Materials with the same maps share a picture. */
export class MtlTextures {
  readonly #library: SourceFile;
  readonly #images: ImageList;
  readonly #context: ReadContext;
  readonly #made = new Map<string, Texture | undefined>();

  constructor(library: SourceFile, images: ImageList, context: ReadContext) {
    this.#library = library;
    this.#images = images;
    this.#context = context;
  }

  /** Returns undefined if none of the maps can be read. */
  async of(maps: ChannelMaps): Promise<Texture | undefined> {
    const key = JSON.stringify(maps.map((map) => (map === undefined ? 'full' : map)));
    if (!this.#made.has(key)) this.#made.set(key, await this.#make(maps));
    return this.#made.get(key);
  }

  async #make(maps: ChannelMaps, unreadable: ReadonlySet<EncodedImage> = new Set()): Promise<Texture | undefined> {
    const found: (Found | undefined | typeof UNREAD)[] = [];
    for (const [place, map] of maps.entries()) {
      const image = map && (await this.#images.readSideFile(this.#library, map.path));
      const isLost = !image || unreadable.has(image);
      // A lost opacity map is no reason to pack the colour map anew.
      found.push(!isLost ? { ...map, image } : map === UNREAD || place === 3 ? UNREAD : undefined);
    }
    const first = found.find((each) => !!each);
    if (!first) return undefined;
    const holds = found.map(Boolean);
    if (isPacked(found)) return { use: this.#use(first.image, first.layout), holds, isGradual: false };

    const pictures = await this.#decode(new Set(found.flatMap((each) => each?.image ?? [])));
    const failed = [...pictures].flatMap(([image, picture]) => (picture ? [] : image));
    // Of a colour map and an opacity map that cannot be joined, the colours matter more.
    if (failed.length > 0 && found[3] && found[0]) return this.#make([...maps.slice(0, 3), UNREAD], unreadable);
    if (failed.length > 0) return this.#make(maps, new Set([...unreadable, ...failed]));
    const sources = found.map((each, place) => {
      const usual: Channel = place === 3 ? 'coverage' : 'luminance';
      return each ? { ...each, picture: pictures.get(each.image)!, channel: each.channel ?? usual } : undefined;
    });
    const { picture, layout } = packChannels(sources);
    const png = await (await import('../png/write.ts')).writePng(picture, this.#context.team);
    const name = Array.from(pictures.keys(), (image) => image.name).join(' + ');
    const sourceHash = await sha256(picture.pixels);
    const use = this.#use({ name, mimeType: png.type, bytes: await readBytes(png), sourceHash }, layout);
    return { use, holds, isGradual: !!sources[3] && isGradual(sources[3]) };
  }

  async #decode(images: ReadonlySet<EncodedImage>): Promise<Map<EncodedImage, RasterImage | undefined>> {
    const { decodePicture } = await import('../picture/decode.ts');
    const pictures = new Map<EncodedImage, RasterImage | undefined>();
    for (const image of images) {
      this.#context.progress(0);
      const [shown] = (await this.#context.withReplacements?.([image])) ?? [image];
      pictures.set(image, await decodePicture(shown));
      if (pictures.get(image)) continue;
      this.#context.warn(
        `The texture ${quote(image.name)} could not be joined with its material's other maps. Save it as a PNG or JPEG of at most 8,192 pixels a side.`,
      );
    }
    return pictures;
  }

  #use(image: EncodedImage, layout: TextureMap['layout']): TextureUse {
    return { ...plainTextureUse(this.#images.indexOf(image)), ...layout };
  }
}
