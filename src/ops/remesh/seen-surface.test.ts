import { expect, test } from 'vitest';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { seenSurface } from './seen-surface.ts';

const SIDE = 21;
const times = (length, make) => Array.from({ length }, (_, i) => make(i));

test.each([1, -1])(
  'a sheet that faces %i keeps its facing, loses its unseen rim, and has its pinhole closed',
  (facing) => {
    const positions = Float32Array.from(times(SIDE ** 2, (i) => [(facing * i) % SIDE, Math.floor(i / SIDE), 0]).flat());
    const corners = times(SIDE * (SIDE - 1), (i) => i).filter((i) => i % SIDE < SIDE - 1);
    const indices = Uint32Array.from(corners.flatMap((i) => [i, i + 1, i + SIDE, i + 1, i + SIDE + 1, i + SIDE]));
    const isSeen = Uint32Array.from(times(SIDE ** 2, (i) => Number(i >= SIDE && i !== 10 * SIDE + 10)));
    const { mesh, area } = seenSurface({ mesh: { positions, indices }, isSeen });
    expect(area).toBeCloseTo(20 * 19, 6);
    for (let face = 0; face < mesh.indices.length; face += 3) {
      const [a, b, c] = times(3, (k) => vec3.at(mesh.positions, mesh.indices[face + k]));
      expect(facing * vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a))[2]).toBeGreaterThan(0);
    }
  },
);
