/** The roots of unity that one kernel reads. They are computed in f64, since a shader's `sin` is good to only 4e-4. */
export class TwiddleTable {
  readonly #sign: number;
  readonly #blocks: { rows: readonly number[]; columns: number; period: number }[] = [];
  #length = 0;

  constructor(sign: -1 | 1) {
    this.#sign = sign;
  }

  /** Appends exp(sign 2 pi i row column / period), row by row so that loads coalesce, and returns where it starts. */
  add(rows: readonly number[], columns: number, period: number): number {
    this.#blocks.push({ rows, columns, period });
    const start = this.#length;
    this.#length += rows.length * columns;
    return start;
  }

  /** Interleaved complex numbers. */
  values(): Float32Array<ArrayBuffer> {
    const values = new Float32Array(2 * this.#length);
    let next = 0;
    for (const { rows, columns, period } of this.#blocks) {
      for (const row of rows) {
        for (let column = 0; column < columns; column++) {
          const angle = (this.#sign * 2 * Math.PI * row * column) / period;
          values[next++] = Math.cos(angle);
          values[next++] = Math.sin(angle);
        }
      }
    }
    return values;
  }
}
