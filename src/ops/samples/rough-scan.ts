/** An ammonite as a hurried scan would leave it: noisy, holed, open at the mouth, its whorls cutting through each other. */
import { seededRandom } from '../../geometry/maths/random.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { exportMesh } from '../export-mesh.ts';
import { tessellate, TURN, type Surface } from './surface.ts';

const WHORLS = 4;
const GROWTH_PER_WHORL = 2.05;
const RIBS_PER_WHORL = 26;
const HOLES = 22;
/** Columns along the spiral for each row around it. */
const ASPECT = 8;

/** `segments` is the number around the tube; the whole has a little under 16 times its square in triangles. */
export async function roughScan({ segments = 64 } = {}): Promise<SourceFile> {
  const random = seededRandom(1);
  const shell: Surface = (u, v) => {
    // More of the columns go to the outer whorls, which are larger.
    const whorl = WHORLS * (u ** 0.7 - 1);
    const [size, angle, around] = [GROWTH_PER_WHORL ** whorl, TURN * (whorl - 0.3), TURN * v];
    const rib = Math.cos(TURN * RIBS_PER_WHORL * whorl + 2 * Math.cos(around)) * (0.6 + 0.4 * Math.cos(around));
    const tube = size * 0.39 * (1 + 0.07 * rib) + 0.005 * (random() - 0.5);
    const radius = size + tube * Math.cos(around);
    return [radius * Math.cos(angle), 1.4 + radius * Math.sin(angle), 0.85 * tube * Math.sin(around)];
  };
  const holes = Array.from({ length: HOLES }, () => ({
    u: 0.3 + 0.7 * random(),
    v: random(),
    radius: 0.012 + 0.04 * random() ** 2,
  }));
  const wasSeen = (u: number, v: number): boolean =>
    u < 0.995 - 0.004 * Math.sin(3 * TURN * v) &&
    holes.every((hole) => Math.hypot(0.6 * ASPECT * (u - hole.u), v - hole.v) > hole.radius * (0.8 + 0.4 * random()));
  return {
    path: 'ammonite-scan.ply',
    blob: await exportMesh(tessellate(shell, ASPECT * segments, segments, wasSeen), 'ply'),
  };
}
