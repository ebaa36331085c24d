import type { Size } from '../../geometry/pictures/raster-image.ts';
import { InvalidSizeError } from '../gpu/errors.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { cutRectangles, evenCosts, maskOf, withHalo } from '../splats/parts.ts';
import { tileGrid, type Region } from '../splats/tiles.ts';
import type { Differentiable, TileMask } from './differentiable.ts';
import { LOSS_HALO_PX } from './loss.ts';

/** A piece of a photo. It is drawn and compared with its halo, and only its own tiles give gradients. */
export interface Part {
  readonly own: Region;
  readonly withHalo: Region;
  readonly mask?: TileMask;
}

/** The largest working buffer of a part, the loss's, then fits WebGPU's default binding. */
export const MAX_PART_PIXELS = 1 << 21;
/** A region has at most 256 tiles a side. */
const MAX_PART_SIDE_PX = 4000;
const MIN_ENTRIES = 1 << 14;
const HEADROOM = 1.4;
const BUDGET_BYTES_PER_ENTRY = 128;
const MAX_CUTS = 64;

/**
 * The tile entries that a step has room for, and how photos are cut into parts. A step cannot wait to learn its needs,
 * so both follow the demands of earlier steps: first the room grows, and at its limit the parts get smaller.
 */
export class Room {
  entries = 0;
  readonly #gpu: Gpu;
  readonly #stages: Differentiable;
  readonly #maxEntries: number;
  readonly #parts = new Map<string, readonly Part[]>();
  readonly #partPixels: number;
  #checkpoints: BufferHandle | undefined;
  #cuts = 1;

  constructor(gpu: Gpu, stages: Differentiable, partPixels: number) {
    const { maxBindingSize, budget } = gpu.memory;
    this.#gpu = gpu;
    this.#stages = stages;
    this.#partPixels = partPixels;
    this.#maxEntries = Math.floor(
      Math.min((0.99 * maxBindingSize) / stages.checkpointBytesPerEntry, budget / BUDGET_BYTES_PER_ENTRY),
    );
  }

  get checkpoints(): BufferHandle {
    return (this.#checkpoints ??= this.#stages.createCheckpoints(this.entries));
  }

  /** Changes when the parts do. */
  get cuts(): number {
    return this.#cuts;
  }

  /** Makes room for a demand that is expected, or that was seen when photos were cut as `cuts` says. */
  allow(entries: number, cuts?: number): void {
    if (entries > this.#maxEntries && cuts === this.#cuts) {
      if (cuts >= MAX_CUTS)
        throw new InvalidSizeError('The splats overlap too much for this GPU. Set a lower budget of splats.');
      this.#cuts *= 2;
      this.#releaseMasks();
    }
    if (1.15 * entries <= this.entries || this.entries === this.#maxEntries) return;
    this.entries = Math.min(this.#maxEntries, Math.max(MIN_ENTRIES, Math.ceil(HEADROOM * entries)));
    this.#checkpoints?.release();
    this.#checkpoints = undefined;
    this.#gpu.memory.trim();
  }

  partsOf(photo: Size): readonly Part[] {
    const { width, height } = photo;
    const key = `${width}x${height}`;
    const known = this.#parts.get(key);
    if (known) return known;
    const longest = Math.max(width, height);
    const needed = Math.max(
      (width * height) / this.#partPixels,
      longest > MAX_PART_SIDE_PX ? (2 * longest) / MAX_PART_SIDE_PX : 1,
    );
    const { columns, rows } = tileGrid(photo);
    const regions = cutRectangles(
      evenCosts(photo),
      { first: [0, 0], size: [columns, rows] },
      this.#cuts * Math.ceil(needed),
    );
    const maskFor = (own: Region): TileMask => ({
      buffer: this.#gpu.memory.upload({ label: 'part mask', owner: 'fit' }, maskOf([own], photo)),
      width: columns,
    });
    const parts = regions.map((own) => ({
      own,
      withHalo: withHalo(own, LOSS_HALO_PX, photo),
      mask: regions.length > 1 ? maskFor(own) : undefined,
    }));
    this.#parts.set(key, parts);
    return parts;
  }

  release(): void {
    this.#checkpoints?.release();
    this.#releaseMasks();
  }

  #releaseMasks(): void {
    for (const { mask } of [...this.#parts.values()].flat()) mask?.buffer.release();
    this.#parts.clear();
  }
}
