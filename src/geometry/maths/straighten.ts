export const dotAt = (v: Float64Array, a: number, b: number): number =>
  v[a] * v[b] + v[a + 1] * v[b + 1] + v[a + 2] * v[b + 2];

/** Hestenes's one-sided Jacobi method: mixes three half axes until they are at right angles, keeping their ellipsoid. */
export function straighten(axes: Float64Array): void {
  for (let step = 0, calm = 0; step < 60 && calm < 3; step++) {
    const a = 3 * (step % 3);
    const b = (a + 3) % 9;
    const [aa, bb, ab] = [dotAt(axes, a, a), dotAt(axes, b, b), dotAt(axes, a, b)];
    calm = ab * ab > 1e-18 * aa * bb ? 0 : calm + 1;
    if (calm > 0) continue;
    const cotangent = (bb - aa) / (2 * ab);
    const tangent = (cotangent < 0 ? -1 : 1) / (Math.abs(cotangent) + Math.sqrt(1 + cotangent * cotangent));
    const cosine = 1 / Math.sqrt(1 + tangent * tangent);
    for (let i = 0; i < 3; i++) {
      const first = axes[a + i];
      axes[a + i] = cosine * (first - tangent * axes[b + i]);
      axes[b + i] = cosine * (tangent * first + axes[b + i]);
    }
  }
}
