export interface PassTime {
  readonly name: string;
  readonly ms: number;
}

export const totalMs = (times: readonly { readonly ms: number }[]): number =>
  times.reduce((sum, { ms }) => sum + ms, 0);

/** In order of first appearance, with passes of one name added together. */
export function totalsByName(passes: readonly PassTime[]): PassTime[] {
  const totals = new Map<string, number>();
  for (const { name, ms } of passes) totals.set(name, (totals.get(name) ?? 0) + ms);
  return Array.from(totals, ([name, ms]) => ({ name, ms }));
}

const MAX_PASSES = 512;

/** Timestamps around the passes of one submission. Ordinary Chrome rounds them to 0.1 ms. */
export class PassTimer {
  readonly querySet: GPUQuerySet;
  readonly #names: string[] = [];

  constructor(querySet: GPUQuerySet) {
    this.querySet = querySet;
  }

  static createQuerySet(device: GPUDevice): GPUQuerySet {
    return device.createQuerySet({ label: 'pass timers', type: 'timestamp', count: 2 * MAX_PASSES });
  }

  get queryCount(): number {
    return 2 * this.#names.length;
  }

  /** What a pass's descriptor needs in order to be timed under this name. */
  writesFor(name: string): GPUComputePassTimestampWrites {
    const { querySet } = this;
    // The last pair of timestamps stretches over all that have none of their own.
    if (this.#names.length === MAX_PASSES) return { querySet, endOfPassWriteIndex: this.queryCount - 1 };
    const index = this.queryCount;
    this.#names.push(this.#names.length === MAX_PASSES - 1 ? 'later passes' : name);
    return { querySet, beginningOfPassWriteIndex: index, endOfPassWriteIndex: index + 1 };
  }

  times(resolved: ArrayBuffer): PassTime[] {
    const nanoseconds = new BigInt64Array(resolved);
    const msOf = (pass: number): number => Math.max(0, Number(nanoseconds[2 * pass + 1] - nanoseconds[2 * pass]) / 1e6);
    return totalsByName(this.#names.map((name, pass) => ({ name, ms: msOf(pass) })));
  }
}
