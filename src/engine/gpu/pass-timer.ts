export interface PassTime {
  readonly name: string;
  readonly ms: number;
}

export const totalMs = (passes: readonly PassTime[]): number => passes.reduce((sum, { ms }) => sum + ms, 0);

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
  writesFor(name: string): GPUComputePassTimestampWrites | undefined {
    if (this.#names.length === MAX_PASSES) return undefined;
    const index = 2 * (this.#names.push(name) - 1);
    return { querySet: this.querySet, beginningOfPassWriteIndex: index, endOfPassWriteIndex: index + 1 };
  }

  /** In order of first appearance, with passes of one name added together. */
  times(resolved: ArrayBuffer): PassTime[] {
    const nanoseconds = new BigInt64Array(resolved);
    const totals = new Map<string, number>();
    this.#names.forEach((name, pass) => {
      const ms = Math.max(0, Number(nanoseconds[2 * pass + 1] - nanoseconds[2 * pass]) / 1e6);
      totals.set(name, (totals.get(name) ?? 0) + ms);
    });
    return Array.from(totals, ([name, ms]) => ({ name, ms }));
  }
}
