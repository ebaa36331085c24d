import { sha256 } from 'hash-wasm';
import type { EncodedImage, TextureUse } from '../../geometry/looks/material.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { byteString, readBytes, type Bytes } from '../bytes/read.ts';
import { quote } from '../format-error.ts';
import { MAX_KTX2_PIXELS } from '../limits.ts';
import type { ReadContext } from '../reader.ts';
import { baseName, joinPaths } from '../source.ts';

const KTX2 = 'image/ktx2';
/** What browsers decode, and KTX2. */
const IMAGE_TYPES: [RegExp, string][] = [
  [/^\x89PNG/, 'image/png'],
  [/^\xff\xd8\xff/, 'image/jpeg'],
  [/^RIFF.{4}WEBP/s, 'image/webp'],
  [/^.{4}ftypavi[fs]/s, 'image/avif'],
  [/^GIF8/, 'image/gif'],
  [/^BM/, 'image/bmp'],
  [/^\xabKTX 20/, KTX2],
];

/** The MIME type of a picture, by its first bytes. */
export function imageTypeOf(bytes: Uint8Array): string | undefined {
  const start = byteString(bytes.subarray(0, 12));
  return IMAGE_TYPES.find(([signature]) => signature.test(start))?.[1];
}

export const plainTextureUse = (image: number): TextureUse => ({
  image,
  uvSet: 0,
  wrap: ['repeat', 'repeat'],
  filter: 'linear',
});

/** The images of one model. One that is missing or cannot be shown gives a warning and no index. */
export class ImageList {
  readonly images: EncodedImage[] = [];
  readonly #context: ReadContext;
  #decodedPixels = 0;
  readonly #sideFiles = new Map<SourceFile, EncodedImage | undefined>();
  readonly #indices = new Map<EncodedImage, number>();

  constructor(context: ReadContext) {
    this.#context = context;
  }

  async add(name: string, bytes: Bytes): Promise<number | undefined> {
    const image = await this.#recognise(name, bytes);
    return image && this.indexOf(image);
  }

  async addSideFile(from: SourceFile, path: string): Promise<number | undefined> {
    const image = await this.readSideFile(from, path);
    return image && this.indexOf(image);
  }

  /** Adds the image, unless it is in the list already. */
  indexOf(image: EncodedImage): number {
    if (!this.#indices.has(image)) this.#indices.set(image, this.images.push(image) - 1);
    return this.#indices.get(image)!;
  }

  /** Reads each file once, and does not add it. */
  async readSideFile(from: SourceFile, path: string): Promise<EncodedImage | undefined> {
    const name = baseName(joinPaths(path));
    const file = this.#context.files.find(from, { path, searchAllFolders: true });
    if (!file) {
      this.#context.warn(`The texture ${quote(name)} is missing.`);
      return undefined;
    }
    if (!this.#sideFiles.has(file)) this.#sideFiles.set(file, await this.#recognise(name, await readBytes(file.blob)));
    return this.#sideFiles.get(file);
  }

  async #recognise(name: string, given: Bytes): Promise<EncodedImage | undefined> {
    const bytes = imageTypeOf(given) === KTX2 ? await this.#pngFromKtx2(given) : given;
    const mimeType = imageTypeOf(bytes);
    if (mimeType && mimeType !== KTX2)
      return { name, mimeType, bytes, ...(bytes !== given && { sourceHash: await sha256(given) }) };
    this.#context.warn(`The texture ${quote(name)} is not shown. Save it as PNG, JPEG or WebP.`);
    return undefined;
  }

  /** Everything that uses a texture, from the tracer to the exports, then needs to know only what browsers decode. */
  async #pngFromKtx2(bytes: Bytes): Promise<Bytes> {
    const [{ decodeKtx2 }, { writePng }] = await Promise.all([import('../ktx2/decode.ts'), import('../png/write.ts')]);
    this.#context.progress(0);
    const image = this.#decodedPixels < MAX_KTX2_PIXELS ? await decodeKtx2(bytes) : undefined;
    this.#decodedPixels += image ? image.width * image.height : 0;
    return image ? readBytes(await writePng(image, this.#context.team)) : bytes;
  }
}
