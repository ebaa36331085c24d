import { readCameras } from '../formats/cameras/read.ts';
import { BINARY_READER } from '../formats/capture/colmap-binary.ts';
import { readCapture } from '../formats/capture/read.ts';
import { readNpy } from '../formats/npy/npy.ts';
import { folderOf, joinPaths } from '../formats/source.ts';
import type { Camera } from '../geometry/cameras/camera.ts';
import type { Capture } from '../geometry/captures/capture.ts';
import { joinModels } from '../geometry/models/join-models.ts';
import type { Model } from '../geometry/models/model.ts';
import type { SplatStream } from '../geometry/splats/splats.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';
import { openInWorker } from '../ops/open-in-worker.ts';
import { openStreams } from '../ops/open.ts';
import { sideFilePaths } from '../ops/side-files.ts';

/** The folder that `TESSERA_CORPUS` names, served over HTTP: real scenes, and the pictures they must give. */
export class Corpus {
  readonly #url: string;

  constructor(url: string) {
    this.#url = url;
  }

  /** The assets at these paths, as one model. */
  async model(...entries: string[]): Promise<Model> {
    const open = async (entry: string): Promise<Model> =>
      openInWorker({ name: entry, entry, files: await this.files(entry) });
    return joinModels(await Promise.all(entries.map(open)));
  }

  /** A file, and those that it names. */
  async files(entry: string): Promise<SourceFile[]> {
    const main = await this.#file(entry);
    const sides = (await sideFilePaths(main)).map((path) => this.#file(joinPaths(folderOf(entry), path)));
    return [main, ...(await Promise.all(sides))];
  }

  async cameras(path: string): Promise<Camera[]> {
    return readCameras(await this.#file(path));
  }

  /** The floats of a single file of splats. */
  async splatStream(path: string): Promise<SplatStream> {
    return (await openStreams({ name: path, entry: path, files: [await this.#file(path)] })).streams[0];
  }

  /** A folder with a binary COLMAP model in `sparse/0`, and its photos in `images`. */
  async capture(folder: string): Promise<Capture> {
    const names = ['cameras', 'images', 'points3D'];
    const model = await Promise.all(names.map((name) => this.#file(`${folder}/sparse/0/${name}.bin`)));
    const posed = await BINARY_READER.images(model[1].blob, await BINARY_READER.cameras(model[0].blob));
    const photos = await Promise.all(posed.map(({ name }) => this.#file(`${folder}/images/${name}`)));
    return readCapture([...model, ...photos]);
  }

  async array(path: string): Promise<ArrayLike<number>> {
    return (await readNpy(await this.#file(path))).data as ArrayLike<number>;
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
