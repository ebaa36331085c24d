import { readCameras } from '../formats/cameras/read.ts';
import { folderOf, joinPaths, type SourceFile } from '../formats/source.ts';
import type { Camera } from '../geometry/camera.ts';
import { joinModels } from '../geometry/join-models.ts';
import type { Model } from '../geometry/model.ts';
import { sideFilePaths } from '../ops/group-files.ts';
import { openInWorker } from '../ops/open-in-worker.ts';

/** The folder that `TESSERA_CORPUS` names, served over HTTP: real scenes, and the pictures they must give. */
export class Corpus {
  readonly #url: string;

  constructor(url: string) {
    this.#url = url;
  }

  /** The assets at these paths, as one model. */
  async model(...entries: string[]): Promise<Model> {
    const open = async (entry: string): Promise<Model> => {
      const main = await this.#file(entry);
      const sides = (await sideFilePaths(main)).map((path) => this.#file(joinPaths(folderOf(entry), path)));
      return openInWorker({ name: entry, entry, files: [main, ...(await Promise.all(sides))] });
    };
    return joinModels(await Promise.all(entries.map(open)));
  }

  async cameras(path: string): Promise<Camera[]> {
    return readCameras(await this.#file(path));
  }

  /** RGBA bytes. */
  async picture(path: string): Promise<Uint8ClampedArray> {
    const bitmap = await createImageBitmap((await this.#file(path)).blob, { colorSpaceConversion: 'none' });
    const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d', { willReadFrequently: true })!;
    context.drawImage(bitmap, 0, 0);
    return context.getImageData(0, 0, bitmap.width, bitmap.height).data;
  }

  async #file(path: string): Promise<SourceFile> {
    const response = await fetch(`${this.#url}/${path}`);
    if (!response.ok) throw new Error(`${path} is not in the corpus (${response.status})`);
    return { path, blob: await response.blob() };
  }
}
