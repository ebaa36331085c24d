/** A water lily, painted with flat splats whose colour shifts with the view. */
import { writeSplatPly } from '../../formats/ply/write-splats.ts';
import { emptyBlock } from '../../formats/splat-blocks.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { SH_DC, shValueCount, SPLATS_PER_BLOCK, type SplatBlock } from '../../geometry/splats/splats.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { frameAt, mix, polar, TURN, type Surface } from './surface.ts';

type Vec3 = vec3.Vec3;

/** Designed with y up. */
interface Patch {
  readonly surface: Surface;
  readonly color: (u: number, v: number) => Vec3;
  /** Added at grazing angles and taken away head on. */
  readonly sheen: Vec3;
  /** Its share of the splats, relative to the other patches. */
  readonly weight: number;
}

const SH_DEGREE = 2;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** The steps of the R2 sequence, which covers a square evenly however many points are taken. */
const EVEN_STEPS = [0.7548776662466927, 0.5698402909980532];
const LIGHT = vec3.normalize([0.4, 1, 0.5]);
const PETALS = 44;
const STAMENS = 90;

/** `openness` is 0 for the upright petals at the heart and 1 for those that lie on the water. */
function petal(heading: number, openness: number): Patch {
  const [length, tilt] = [0.5 + 0.5 * openness, 1.0 - 0.95 * openness];
  const surface: Surface = (u, v) => {
    const halfWidth = 0.2 * length * (0.02 + Math.sin(Math.PI * Math.min(1, u) ** 1.15) ** 0.8);
    const across = 2 * v - 1;
    const [out, up] = [length * u, 0.22 * length * u * u + 0.5 * halfWidth * across * across];
    const middle = polar(
      0.15 + out * Math.cos(tilt) - up * Math.sin(tilt),
      heading,
      0.16 - 0.1 * openness + out * Math.sin(tilt) + up * Math.cos(tilt),
    );
    return vec3.add(middle, polar(halfWidth * across, heading - TURN / 4, 0));
  };
  const tip = mix([1, 0.3, 0.52], [0.66, 0.3, 0.95], openness);
  const color = (u: number, v: number): Vec3 => {
    const blush = mix(
      mix([1, 0.78, 0.3], [1, 0.92, 0.92], Math.min(1, 3 * u)),
      tip,
      Math.min(1, u ** 1.8 + 0.3 * (2 * v - 1) ** 4),
    );
    // The petals shade each other towards the heart.
    return vec3.scale(blush, (1 - 0.5 * openness * (1 - u) ** 1.5) * (0.97 + 0.03 * Math.cos(9 * TURN * v)));
  };
  return { surface, color, sheen: [-0.22, 0.1, 0.25], weight: 2 * length * length };
}

function stamen(index: number): Patch {
  const [spread, heading] = [Math.sqrt((index + 0.5) / STAMENS), index * GOLDEN_ANGLE];
  const surface: Surface = (u, v) =>
    vec3.add(
      polar(spread * (0.11 + 0.11 * Math.sin(2 * u)), heading, 0.16 + u * (0.24 + 0.1 * spread)),
      polar(0.005 + 0.012 * Math.sin(Math.PI * Math.min(1, u) ** 3), -TURN * v, 0),
    );
  return { surface, color: (u) => mix([0.9, 0.35, 0.05], [1, 0.88, 0.25], u), sheen: [0.05, 0.1, 0.1], weight: 0.07 };
}

function pad(center: Vec3, radius: number, heading: number, shadow: number): Patch {
  const surface: Surface = (u, v) => {
    const [out, around] = [Math.sqrt(u), TURN * (0.02 + 0.96 * v)];
    const rim = out ** 6 * (0.05 + 0.025 * Math.sin(7 * around));
    return vec3.add(center, polar(radius * out * (1 + 0.015 * Math.sin(13 * around)), heading - around, radius * rim));
  };
  const color = (u: number, v: number): Vec3 => {
    const vein = Math.abs(Math.cos(9 * TURN * v)) ** 30 * (1 - u);
    const green = mix(mix([0.13, 0.46, 0.3], [0.36, 0.64, 0.28], u ** 3), [0.6, 0.8, 0.45], 0.7 * vein);
    return vec3.scale(green, 1 - shadow * (1 - u) ** 1.3);
  };
  return { surface, color, sheen: [0.02, 0.14, 0.3], weight: 14 * radius * radius };
}

const makePatches = (): Patch[] => [
  ...Array.from({ length: PETALS }, (_, i) => petal(i * GOLDEN_ANGLE, i / (PETALS - 1))),
  ...Array.from({ length: STAMENS }, (_, i) => stamen(i)),
  pad([0, 0, 0], 1.3, 1.9, 0.85),
  pad([1.55, -0.05, -0.9], 0.62, 5.2, 0),
  pad([-1.5, -0.05, 0.75], 0.48, 2.6, 0),
];

/** Half a turn about x, into the trainers' axes. */
const toFile = ([x, y, z]: Vec3): Vec3 => [x, -y, -z];

/** By the addition theorem, the SH of degree 2 that add up to P2(normal . view): 1 head on, and -1/2 at the rim. */
function rimCoefficients([x, y, z]: Vec3): number[] {
  const basis = [
    1.092548 * x * y,
    -1.092548 * y * z,
    0.315392 * (3 * z * z - 1),
    -1.092548 * x * z,
    0.546274 * (x * x - y * y),
  ];
  return basis.map((value) => (value * 2 * TURN) / 5);
}

function paint(
  block: SplatBlock & { sh: Float32Array },
  i: number,
  patch: Patch,
  [u, v]: number[],
  count: number,
  grain: number,
): void {
  const { point, alongU, alongV, normal } = frameAt(patch.surface, u, v);
  const spacing = Math.sqrt(vec3.length(vec3.cross(alongU, alongV)) / count) + 1e-4;
  const [x, y, z] = toFile(normal);
  const light = (0.72 + 0.28 * Math.abs(vec3.dot(normal, LIGHT))) * (0.985 + 0.03 * grain);
  block.positions.set(toFile(point), 3 * i);
  block.logScales.set([0.75 * spacing, 0.75 * spacing, 0.1 * spacing].map(Math.log), 3 * i);
  // The shortest turn from +z to the normal, or to its opposite: a disc has no front.
  block.rotations.set(z < 0 ? [1 - z, y, -x, 0] : [1 + z, -y, x, 0], 4 * i);
  block.opacities[i] = 0.9;
  block.dc.set(
    patch.color(u, v).map((channel) => (channel * light - 0.5) / SH_DC),
    3 * i,
  );
  rimCoefficients([x, y, z]).forEach((coefficient, k) => {
    block.sh.set(vec3.scale(patch.sheen, -0.5 * coefficient), shValueCount(SH_DEGREE) * i + shValueCount(1) + 3 * k);
  });
}

function* blocksOf(total: number): Generator<SplatBlock> {
  const [patches, random] = [makePatches(), seededRandom(1)];
  const totalWeight = patches.reduce((sum, { weight }) => sum + weight, 0);
  let [weightSoFar, made] = [0, 0];
  for (const patch of patches) {
    weightSoFar += patch.weight;
    const count = Math.round((total * weightSoFar) / totalWeight) - made;
    const start = [random(), random()];
    for (let first = 0; first < count; first += SPLATS_PER_BLOCK) {
      const block = emptyBlock(Math.min(SPLATS_PER_BLOCK, count - first), SH_DEGREE);
      for (let i = 0; i < block.count; i++) {
        const place = EVEN_STEPS.map((step, axis) => (start[axis] + (first + i) * step) % 1);
        paint(block, i, patch, place, count, random());
      }
      yield block;
    }
    made += count;
  }
}

export async function splatBloom({ splats = 150_000 } = {}): Promise<SourceFile> {
  const blob = await writeSplatPly({ count: splats, shDegree: SH_DEGREE, blocks: blocksOf(splats) });
  return { path: 'water-lily.ply', blob };
}
