import { InvalidSizeError } from '../gpu/errors.ts';
import { coveringRegions, halve, tileCountOf, type Region } from './tiles.ts';

/** What drawing one region took, or would have taken. */
export interface Demand {
  readonly visible: number;
  readonly entries: number;
}

/** The room that one frame is drawn with. */
export interface Allowance {
  readonly pictureKey: string;
  readonly regions: readonly Region[];
  readonly visible: number;
  readonly entries: number;
}

const MIN_ENTRIES = 1 << 16;
const HEADROOM = 1.5;

/**
 * Sizes a frame's buffers from what earlier frames needed, since a frame cannot wait to learn its own needs. Buffers
 * grow up to the limits; past them the picture is cut into regions, which are drawn one after another.
 */
export class Capacity {
  readonly #limits: Demand;
  #entries = 0;
  #cut: { pictureKey: string; regions: readonly Region[] } | undefined;

  constructor(limits: Demand) {
    this.#limits = limits;
  }

  allow(picture: { width: number; height: number }, splatCount: number): Allowance {
    const pictureKey = `${picture.width}x${picture.height}`;
    const firstGuess = 2 * splatCount + picture.width * picture.height;
    return {
      pictureKey,
      regions: this.#cut?.pictureKey === pictureKey ? this.#cut.regions : coveringRegions(picture),
      visible: Math.min(splatCount, this.#limits.visible),
      entries: Math.min(this.#limits.entries, Math.max(MIN_ENTRIES, this.#entries || firstGuess)),
    };
  }

  /** Learns from a frame that was drawn with `allowance`, and says whether all of it fitted. */
  review(allowance: Allowance, demands: readonly Demand[]): boolean {
    const entries = Math.max(...demands.map((demand) => demand.entries));
    const current = this.#entries || allowance.entries;
    const isMisfit = entries * 1.1 > current || entries * HEADROOM ** 4 < current;
    this.#entries = isMisfit ? Math.ceil(entries * HEADROOM) + 1 : current;

    const loads = demands.map((demand) =>
      Math.max(demand.visible / this.#limits.visible, demand.entries / this.#limits.entries),
    );
    const complete = entries <= allowance.entries && demands.every((demand) => demand.visible <= allowance.visible);
    if (loads.some((load) => load > 1)) {
      const regions = allowance.regions.flatMap((region, i) =>
        loads[i] > 1 ? this.#split(region, demands[i]) : [region],
      );
      this.#cut = { pictureKey: allowance.pictureKey, regions };
    } else if (loads.reduce((sum, load) => sum + load, 0) < 1 / HEADROOM) {
      this.#cut = undefined;
    }
    return complete;
  }

  #split(region: Region, demand: Demand): Region[] {
    if (tileCountOf(region) > 1) return halve(region);
    throw new InvalidSizeError(
      `${demand.visible} splats fall in one tile of 16 x 16 pixels, and this GPU's maxStorageBufferBindingSize has room for ${Math.min(this.#limits.visible, this.#limits.entries)}. Move closer.`,
    );
  }
}
