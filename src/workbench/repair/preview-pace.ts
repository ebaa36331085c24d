import { REMESH_RANGES } from '../../geometry/meshes/remesh-settings.ts';

/** An update should take about this long. Between the other two, the resolution is left alone. */
const MS = { quick: 14, wanted: 28, slow: 45 };
/** Without a graphics card and with one: the finest grid that a preview starts on, the coarsest that it falls to, and how many solids it makes at once. */
const LIMITS = { software: { first: 32, least: 24, atOnce: 1 }, hardware: { first: 512, least: 96, atOnce: 3 } };
/** One slow update proves nothing, since it may have compiled a kernel or built an earlier solid. */
const UPDATES_TO_JUDGE = 3;

/** Chooses how fine a live preview can be and still follow a drag, from how long its updates take. */
export class PreviewPace {
  readonly atOnce: number;
  readonly #least: number;
  #finest: number;
  #timesMs: number[] = [];
  #latest: { readonly resolution: number; readonly ms: number } | undefined;

  constructor(isSoftware: boolean) {
    const { first, least, atOnce } = LIMITS[isSoftware ? 'software' : 'hardware'];
    this.#finest = first;
    this.#least = least;
    this.atOnce = atOnce;
  }

  resolutionFor(wanted: number): number {
    return Math.min(wanted, this.#finest);
  }

  /** Whether an update of this resolution should be over in a moment, to judge by the latest. */
  isQuick(resolution: number): boolean {
    const latest = this.#latest;
    return latest !== undefined && latest.ms * (resolution / latest.resolution) ** 2 < MS.slow;
  }

  /** `ms` is the update's share of the time, if several are made at once. */
  record(resolution: number, ms: number): void {
    this.#latest = { resolution, ms };
    this.#timesMs = [...this.#timesMs, ms].slice(-UPDATES_TO_JUDGE);
    if (this.#timesMs.length < UPDATES_TO_JUDGE) return;
    const [quickest, slowest] = [Math.min(...this.#timesMs), Math.max(...this.#timesMs)];
    // Time grows about as the square of the resolution.
    if (quickest > MS.slow) this.#limitTo(resolution * Math.sqrt(MS.wanted / quickest));
    else if (slowest < MS.quick && resolution === this.#finest)
      this.#limitTo(resolution * Math.sqrt(MS.wanted / slowest));
  }

  /** The GPU had no room for a preview of this resolution. */
  refuse(wanted: number): void {
    this.#limitTo(this.resolutionFor(wanted) / 2);
  }

  #limitTo(resolution: number): void {
    this.#finest = Math.max(this.#least, Math.min(REMESH_RANGES.resolution.max, Math.round(resolution)));
    this.#timesMs = [];
  }
}
