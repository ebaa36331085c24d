/** A symmetric matrix whose rows are stored from their first entry that is not zero, and its Cholesky factor. */
export class Skyline {
  readonly #firsts: Int32Array;
  /** Where each row's column 0 would be. */
  readonly #origins: Int32Array;
  readonly #values: Float64Array;

  constructor(firstColumns: readonly number[]) {
    let stored = 0;
    this.#firsts = Int32Array.from(firstColumns);
    this.#origins = this.#firsts.map((first, row) => (stored += row + 1 - first) - row - 1);
    this.#values = new Float64Array(stored);
  }

  clear(): void {
    this.#values.fill(0);
  }

  set(row: number, column: number, value: number): void {
    this.#values[this.#origins[Math.max(row, column)] + Math.min(row, column)] = value;
  }

  /** Replaces the matrix by its factor. Returns false if it is not positive definite. */
  factor(): boolean {
    const [firsts, origins, values] = [this.#firsts, this.#origins, this.#values];
    for (let row = 0; row < firsts.length; row++) {
      const own = origins[row];
      for (let column = firsts[row]; column <= row; column++) {
        const other = origins[column];
        // Two sums, so that each addition need not wait for the last.
        let even = values[own + column];
        let odd = 0;
        let k = Math.max(firsts[row], firsts[column]);
        for (; k + 1 < column; k += 2) {
          even -= values[own + k] * values[other + k];
          odd -= values[own + k + 1] * values[other + k + 1];
        }
        const sum = even + odd - (k < column ? values[own + k] * values[other + k] : 0);
        if (column === row && !(sum > 0)) return false;
        values[own + column] = column === row ? Math.sqrt(sum) : sum / values[other + column];
      }
    }
    return true;
  }

  /** Replaces a right-hand side by its solution. */
  solve(vector: Float64Array): void {
    const [firsts, origins, values] = [this.#firsts, this.#origins, this.#values];
    for (let row = 0; row < firsts.length; row++) {
      let sum = vector[row];
      for (let k = firsts[row]; k < row; k++) sum -= values[origins[row] + k] * vector[k];
      vector[row] = sum / values[origins[row] + row];
    }
    for (let row = firsts.length - 1; row >= 0; row--) {
      const solved = (vector[row] /= values[origins[row] + row]);
      for (let k = firsts[row]; k < row; k++) vector[k] -= values[origins[row] + k] * solved;
    }
  }
}
