import type { Photo } from '../../geometry/captures/capture.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import { allStopped } from '../gpu/all-stopped.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { TextureHandle } from '../gpu/handle.ts';
import { loadPhoto, type LoadedPhoto, type PhotoLimits } from './photos.ts';

export type PhotoFacts = Omit<LoadedPhoto, 'photo'>;

export interface PhotoStoreOptions extends WorkControl {
  readonly maxSide: number;
  /** What the photos may take on the GPU together. */
  readonly budgetBytes: number;
  /** How many may be there at once, if that is fewer than the budget holds. */
  readonly mostResident?: number;
  /** Is shown each photo once, in order, while it is on the GPU. */
  readonly onLoaded?: (index: number, loaded: LoadedPhoto) => void;
}

interface Resident {
  readonly handles: HandleGroup;
  readonly loading: Promise<LoadedPhoto>;
}

const DECODED_AT_ONCE = 8;
/** Photos are reduced only if fewer than this many would fit the budget. */
const FEWEST_RESIDENT = 12;
/** There is room for the group in use, the one that is read ahead, and one that is scored meanwhile. */
const GROUPS = 3;

/** A capture's photos on the GPU. Those beyond the budget are dropped, least recently used first, and decoded again. */
export class PhotoStore {
  readonly facts: PhotoFacts[] = [];
  readonly #gpu: Gpu;
  readonly #photos: readonly Photo[];
  readonly #limits: PhotoLimits;
  readonly #budgetBytes: number;
  readonly #mostResident: number;
  /** By index, the latest used last. */
  readonly #residents = new Map<number, Resident>();
  #largestBytes = 0;
  #isReleased = false;

  private constructor(
    gpu: Gpu,
    photos: readonly Photo[],
    { maxSide, budgetBytes, mostResident = Infinity }: PhotoStoreOptions,
  ) {
    this.#gpu = gpu;
    this.#photos = photos;
    this.#budgetBytes = budgetBytes;
    this.#mostResident = mostResident;
    this.#limits = { maxSide, maxPixels: budgetBytes / (4 * Math.min(FEWEST_RESIDENT, photos.length)) };
  }

  /** Reads every photo once, so that a damaged one is refused before the fit begins. */
  static async open(gpu: Gpu, photos: readonly Photo[], options: PhotoStoreOptions): Promise<PhotoStore> {
    const store = new PhotoStore(gpu, photos, options);
    const loading: Promise<LoadedPhoto>[] = [];
    try {
      for (let index = 0; index < photos.length; index++) {
        options.signal?.throwIfAborted();
        while (loading.length < Math.min(photos.length, index + DECODED_AT_ONCE)) {
          loading.push(store.#load(loading.length));
          loading.at(-1)!.catch(() => undefined);
        }
        const loaded = await loading[index];
        const { photo, ...known } = loaded;
        options.onLoaded?.(index, loaded);
        store.facts.push(known);
        store.#largestBytes = Math.max(store.#largestBytes, photo.size);
        options.onProgress?.((index + 1) / photos.length);
      }
      return store;
    } catch (error) {
      await Promise.allSettled(loading);
      store.release();
      throw error;
    }
  }

  /** How many photos may be asked for together. It is all of them if they fit. */
  get groupSize(): number {
    return this.#capacity >= this.#photos.length ? this.#photos.length : Math.floor(this.#capacity / GROUPS);
  }

  /** The most that the photos take on the GPU. */
  get bytes(): number {
    return this.#largestBytes * Math.min(this.#capacity, this.#photos.length);
  }

  /** The textures last until two more groups have been asked for. */
  async textures(indices: readonly number[]): Promise<TextureHandle[]> {
    return (await allStopped(indices.map((index) => this.#load(index)))).map(({ photo }) => photo);
  }

  /** Loads a group a few photos at a time. A failure is met again by whoever needs the photo. */
  async readAhead(indices: readonly number[]): Promise<void> {
    for (let first = 0; first < indices.length && !this.#isReleased; first += DECODED_AT_ONCE)
      await this.textures(indices.slice(first, first + DECODED_AT_ONCE)).catch(() => undefined);
  }

  release(): void {
    this.#isReleased = true;
    for (const index of this.#residents.keys()) this.#drop(index);
  }

  get #capacity(): number {
    return Math.max(FEWEST_RESIDENT, Math.min(this.#mostResident, Math.floor(this.#budgetBytes / this.#largestBytes)));
  }

  #load(index: number): Promise<LoadedPhoto> {
    let resident = this.#residents.get(index);
    this.#residents.delete(index);
    if (!resident) {
      while (this.#residents.size >= this.#capacity) this.#drop(this.#residents.keys().next().value!);
      const handles = new HandleGroup();
      resident = { handles, loading: loadPhoto(this.#gpu, handles, this.#photos[index], this.#limits) };
    }
    this.#residents.set(index, resident);
    return resident.loading;
  }

  #drop(index: number): void {
    const { handles, loading } = this.#residents.get(index)!;
    this.#residents.delete(index);
    const release = (): void => handles.release();
    release();
    // One that is still being decoded makes its texture later.
    loading.then(release, release);
  }
}
