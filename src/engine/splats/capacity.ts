import { InvalidSizeError } from '../gpu/errors.ts';
import { cutRectangles } from './parts.ts';
import { coveringRegions, TILE_PX, tileCountOf, type Region } from './tiles.ts';

/** What drawing one region took, or would have taken. */
export interface Demand {
  readonly visible: number;
  readonly entries: number;
}

/** The room that one frame is drawn with. */
export interface Allowance {
  readonly areaKey: string;
  readonly regions: readonly Region[];
  /** Whether to count each tile's entries, because a region was too large and is to be cut by them. */
  readonly takesCensus: boolean;
  readonly visible: number;
  readonly entries: number;
}

const MIN_ENTRIES = 1 << 16;
const HEADROOM = 1.5;

/**
 * Sizes a frame's buffers from what earlier frames needed, since a frame cannot wait to learn its own needs. Buffers
 * grow up to the limits; past them the picture is cut into regions of equal cost, which are drawn one after another.
 */
export class Capacity {
  readonly #limits: Demand;
  readonly #keepsRoom: boolean;
  #entries = 0;
  /** The largest area so far. A smaller one, drawn while the camera moves, does not shrink it. */
  #tiles = 0;
  #cut: Pick<Allowance, 'areaKey' | 'regions' | 'takesCensus'> | undefined;

  /** With `keepsRoom`, buffers never shrink. */
  constructor(limits: Demand, keepsRoom = false) {
    this.#keepsRoom = keepsRoom;
    this.#limits = limits;
  }

  /** `area` is all that the frame draws. */
  allow(area: Region, splatCount: number): Allowance {
    const areaKey = JSON.stringify(area);
    const firstGuess = 2 * splatCount + tileCountOf(area) * TILE_PX ** 2;
    return {
      ...(this.#cut?.areaKey === areaKey ? this.#cut : { areaKey, regions: coveringRegions(area), takesCensus: false }),
      visible: Math.min(splatCount, this.#limits.visible),
      entries: Math.min(this.#limits.entries, Math.max(MIN_ENTRIES, this.#entries || firstGuess)),
    };
  }

  /** Learns from a frame that was drawn with `allowance`, and says whether all of it fitted. `censuses` are by region. */
  review(allowance: Allowance, demands: readonly Demand[], censuses?: readonly Int32Array[]): boolean {
    const entries = Math.max(...demands.map((demand) => demand.entries));
    const current = this.#entries || allowance.entries;
    const tiles = allowance.regions.reduce((sum, region) => sum + tileCountOf(region), 0);
    const isRoomy = !this.#keepsRoom && entries * HEADROOM ** 4 < current && tiles >= this.#tiles;
    const isMisfit = entries * 1.1 > current || isRoomy;
    this.#tiles = Math.max(this.#tiles, tiles);
    this.#entries = isMisfit ? Math.ceil(entries * HEADROOM) + 1 : current;

    const loads = demands.map((demand) =>
      Math.max(demand.visible / this.#limits.visible, demand.entries / this.#limits.entries),
    );
    const complete = entries <= allowance.entries && demands.every((demand) => demand.visible <= allowance.visible);
    if (loads.some((load) => load > 1)) {
      const regions = allowance.regions.flatMap((region, i) => {
        if (loads[i] > 1 && tileCountOf(region) === 1) this.#refuse(demands[i]);
        return loads[i] > 1 && censuses ? cutRectangles(censuses[i], region, Math.ceil(loads[i] * HEADROOM)) : [region];
      });
      this.#cut = { areaKey: allowance.areaKey, regions, takesCensus: !censuses };
    } else if (loads.reduce((sum, load) => sum + load, 0) < 1 / HEADROOM) {
      this.#cut = undefined;
    } else if (allowance.takesCensus) {
      this.#cut = { areaKey: allowance.areaKey, regions: allowance.regions, takesCensus: false };
    }
    return complete;
  }

  #refuse(demand: Demand): never {
    throw new InvalidSizeError(
      `${demand.visible} splats fall in one tile of 16 x 16 pixels, and this GPU's maxStorageBufferBindingSize has room for ${Math.min(this.#limits.visible, this.#limits.entries)}. Move closer.`,
    );
  }
}
