import type { EncodedImage, TextureUse } from '../../geometry/material.ts';
import { byteString, readBytes, type Bytes } from '../bytes/read.ts';
import { quote } from '../format-error.ts';
import { MAX_KTX2_PIXELS } from '../limits.ts';
import type { ReadContext } from '../reader.ts';
import { baseName, joinPaths, type SourceFile } from '../source.ts';

/** What browsers decode. */
const IMAGE_TYPES: [RegExp, string][] = [
  [/^\x89PNG/, 'image/png'],
  [/^\xff\xd8\xff/, 'image/jpeg'],
  [/^RIFF.{4}WEBP/s, 'image/webp'],
  [/^.{4}ftypavi[fs]/s, 'image/avif'],
  [/^GIF8/, 'image/gif'],
  [/^BM/, 'image/bmp'],
];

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
  readonly #indexOfFile = new Map<SourceFile, number | undefined>();

  constructor(context: ReadContext) {
    this.#context = context;
  }

  async add(name: string, given: Bytes): Promise<number | undefined> {
    const bytes = byteString(given.subarray(0, 7)) === '\xabKTX 20' ? await this.#pngFromKtx2(given) : given;
    const start = byteString(bytes.subarray(0, 12));
    const mimeType = IMAGE_TYPES.find(([signature]) => signature.test(start))?.[1];
    if (mimeType) return this.images.push({ name, mimeType, bytes }) - 1;
    this.#context.warn(`The texture ${quote(name)} is not shown. Save it as PNG, JPEG or WebP.`);
    return undefined;
  }

  async addSideFile(from: SourceFile, path: string): Promise<number | undefined> {
    const name = baseName(joinPaths(path));
    const file = this.#context.files.find(from, { path, searchAllFolders: true });
    if (!file) {
      this.#context.warn(`The texture ${quote(name)} is missing.`);
      return undefined;
    }
    if (!this.#indexOfFile.has(file)) this.#indexOfFile.set(file, await this.add(name, await readBytes(file.blob)));
    return this.#indexOfFile.get(file);
  }

  /** Everything that uses a texture, from the tracer to the exports, then needs to know only what browsers decode. */
  async #pngFromKtx2(bytes: Bytes): Promise<Bytes> {
    const [{ decodeKtx2 }, { writePng }] = await Promise.all([import('../ktx2/decode.ts'), import('../png/write.ts')]);
    this.#context.progress(0);
    const image = this.#decodedPixels < MAX_KTX2_PIXELS ? await decodeKtx2(bytes) : undefined;
    this.#decodedPixels += image ? image.width * image.height : 0;
    return image ? readBytes(await writePng(image)) : bytes;
  }
}
