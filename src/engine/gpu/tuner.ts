import { hashSource } from './source-hash.ts';

/** The part of `localStorage` that the tuner needs. */
export interface TuningStore {
  getItem(key: string): string | null;
  setItem(key: string, value: string): void;
}

/** Launch shapes that all give the same output. The first is used until the tuner has measured them. */
export interface Tunable<Shape> {
  readonly name: string;
  readonly candidates: readonly Shape[];
}

/** The first candidate keeps its place unless another beats it by more than timing noise. */
const WORTHWHILE = 0.95;

/** Remembers, per adapter, which launch shape of a kernel ran fastest. */
export class LaunchTuner {
  readonly #adapterName: string;
  readonly #store: TuningStore | undefined;
  readonly #chosen = new Map<string, number>();

  constructor(adapterName: string, store?: TuningStore) {
    this.#adapterName = adapterName;
    this.#store = store;
  }

  isTuned(tunable: Tunable<unknown>): boolean {
    return this.#lookUp(tunable) !== undefined;
  }

  choice<Shape>(tunable: Tunable<Shape>): Shape {
    return tunable.candidates[this.#lookUp(tunable) ?? 0];
  }

  /** Measures every candidate, unless that was done before. `measureMs` must write to scratch output only. */
  async tune<Shape>(tunable: Tunable<Shape>, measureMs: (shape: Shape) => Promise<number>): Promise<Shape> {
    if (!this.isTuned(tunable)) {
      const times: number[] = [];
      for (const shape of tunable.candidates) times.push(await measureMs(shape));
      const fastest = Math.min(...times);
      const beats = (ms: number): boolean => fastest < WORTHWHILE * ms;
      // The first may have been timed on a GPU that was still waking up or busy, so it gets a second turn.
      const index = beats(times[0]) && beats(await measureMs(tunable.candidates[0])) ? times.indexOf(fastest) : 0;
      const key = this.#keyOf(tunable);
      this.#chosen.set(key, index);
      try {
        this.#store?.setItem(key, String(index));
      } catch {
        // A full or blocked store only means measuring again on the next visit.
      }
    }
    return this.choice(tunable);
  }

  /** A change to the candidates changes the key, so a stale result is never read. */
  #keyOf({ name, candidates }: Tunable<unknown>): string {
    return `tessera.tuning/${this.#adapterName}/${name}/${hashSource(JSON.stringify(candidates))}`;
  }

  #lookUp(tunable: Tunable<unknown>): number | undefined {
    const key = this.#keyOf(tunable);
    const index = this.#chosen.get(key) ?? Number.parseInt(this.#store?.getItem(key) ?? '', 10);
    return index in tunable.candidates ? index : undefined;
  }
}
