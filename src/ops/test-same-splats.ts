import { expect } from 'vitest';
import type { SplatColumns } from './test-files.ts';
import type { Columns } from './test-splat-transform.ts';

/** Rotations are compared as rotations: at unit length, and q as the same as -q. */
export function expectSame(ours: SplatColumns | Columns, theirs: Columns, tolerance = 1e-5): void {
  for (const name of Object.keys(theirs) as (keyof Columns)[]) {
    const [a, b] = [ours[name], theirs[name]];
    expect(a.length, name).toBe(b.length);
    let worst = 0;
    for (let i = 0; i < a.length; i += name === 'rotations' ? 4 : 1) {
      if (name !== 'rotations') worst = Math.max(worst, Math.abs(a[i] - b[i]) / Math.max(1, Math.abs(b[i])));
      else {
        const [p, q] = [a.slice(i, i + 4), b.slice(i, i + 4)];
        const cosine = (p[0] * q[0] + p[1] * q[1] + p[2] * q[2] + p[3] * q[3]) / Math.hypot(...p) / Math.hypot(...q);
        worst = Math.max(worst, Math.sqrt(Math.max(0, 1 - cosine ** 2)));
      }
    }
    expect(worst, name).toBeLessThan(tolerance);
  }
}
