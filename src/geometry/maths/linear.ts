/** Small dense matrices, by rows. Each function overwrites the matrix that it is given. */

/** The unit eigenvector of a symmetric matrix's lowest eigenvalue, by Jacobi's rotations. */
export function leastEigenvector(matrix: Float64Array): number[] {
  const size = Math.sqrt(matrix.length);
  const vectors = new Float64Array(size * size);
  for (let i = 0; i < size; i++) vectors[i * size + i] = 1;
  const negligible = 1e-15 * Math.hypot(...matrix);
  const turn = (values: Float64Array, p: number, q: number, step: number, cosine: number, sine: number): void => {
    for (let i = 0; i < size; i++, p += step, q += step) {
      const first = values[p];
      values[p] = cosine * first - sine * values[q];
      values[q] = sine * first + cosine * values[q];
    }
  };
  for (let sweep = 0, isDiagonal = false; sweep < 30 && !isDiagonal; sweep++) {
    isDiagonal = true;
    for (let p = 0; p < size; p++) {
      for (let q = p + 1; q < size; q++) {
        if (!(Math.abs(matrix[p * size + q]) > negligible)) continue;
        isDiagonal = false;
        const angle = 0.5 * Math.atan((2 * matrix[p * size + q]) / (matrix[q * size + q] - matrix[p * size + p]));
        const [cosine, sine] = [Math.cos(angle), Math.sin(angle)];
        turn(matrix, p, q, size, cosine, sine);
        turn(matrix, p * size, q * size, 1, cosine, sine);
        turn(vectors, p * size, q * size, 1, cosine, sine);
      }
    }
  }
  let least = 0;
  for (let i = 1; i < size; i++) if (matrix[i * size + i] < matrix[least * size + least]) least = i;
  return [...vectors.subarray(least * size, (least + 1) * size)];
}

/** Gauss-Jordan elimination, which makes the leading square the identity. Returns false if that square is singular. */
export function eliminate(matrix: Float64Array, rows: number): boolean {
  const width = matrix.length / rows;
  for (let k = 0; k < rows; k++) {
    let pivot = k;
    for (let row = k + 1; row < rows; row++)
      if (Math.abs(matrix[row * width + k]) > Math.abs(matrix[pivot * width + k])) pivot = row;
    const inverse = 1 / matrix[pivot * width + k];
    if (!Number.isFinite(inverse)) return false;
    for (let i = k; i < width; i++) {
      const value = matrix[pivot * width + i] * inverse;
      matrix[pivot * width + i] = matrix[k * width + i];
      matrix[k * width + i] = value;
    }
    for (let row = 0; row < rows; row++) {
      const factor = row === k ? 0 : matrix[row * width + k];
      for (let i = k; i < width; i++) matrix[row * width + i] -= factor * matrix[k * width + i];
    }
  }
  return true;
}

/** A basis of the vectors that a wide matrix sends to zero. Empty if its leading square is singular. */
export function nullSpace(matrix: Float64Array, rows: number): number[][] {
  const [width, basis] = [matrix.length / rows, [] as number[][]];
  if (!eliminate(matrix, rows)) return basis;
  for (let free = rows; free < width; free++) {
    const vector: number[] = [];
    for (let i = 0; i < width; i++) vector.push(i < rows ? -matrix[i * width + free] : Number(i === free));
    basis.push(vector);
  }
  return basis;
}
