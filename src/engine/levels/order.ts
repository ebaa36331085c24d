import * as bounds from '../../geometry/maths/bounds.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { leavesOf, type Cell, type LeafContent } from '../../geometry/splats/cells.ts';
import { halvesPerRow, LOG_SCALE_RANGE } from '../../geometry/splats/pack-splats.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { HandleGroup } from '../gpu/handle-group.ts';
import type { Kernel } from '../gpu/kernels.ts';
import { prepareSort } from '../primitives/sort.ts';
import { countOf, uploadFor, workgroupsFor } from '../select/pages.ts';
import type { GpuSplats } from '../splats/gpu-splats.ts';
import { blankPage } from './level-page.ts';

/** A leaf's number is the top byte of a sort key, whose last value is for the splats that are left out. */
export const MOST_LEAVES = 255;

/** One level of detail of a part of a scene. */
export interface Level {
  /** One page without a palette, leaf after leaf. */
  readonly splats: GpuSplats;
  readonly leaves: readonly LeafContent[];
}

const [CELL_WORDS, MEASURE_WORDS] = [8, 16];
/** A leaf's curve also takes in this share of its side beyond each end of its core. */
const CURVE_MARGIN = 0.1;

/** The structs `Cell` of `shaders/levels/order.wesl`. */
function cellStructs(root: Cell, origin: vec3.Vec3): Uint32Array<ArrayBuffer> {
  const words = new Uint32Array(CELL_WORDS * (2 * leavesOf(root).length - 1));
  const floats = new Float32Array(words.buffer);
  let [cells, leaves] = [0, 0];
  const add = (cell: Cell): void => {
    const at = CELL_WORDS * cells++;
    if ('halves' in cell) {
      floats.fill(cell.at - origin[cell.axis], at, at + 3);
      add(cell.halves[0]);
      words.set([cell.axis, cells], at + 4);
      return add(cell.halves[1]);
    }
    const side = bounds.longestSide(cell.core) || 1;
    const corner = vec3.subtract(cell.core.min, origin).map((value) => value - CURVE_MARGIN * side);
    floats.set([...corner, 256 / (side * (1 + 2 * CURVE_MARGIN))], at);
    words.set([3, leaves++], at + 4);
  };
  add(root);
  return words;
}

function contentOf(measure: Float32Array, origin: vec3.Vec3): LeafContent {
  const [count, opacitySum, logSizeSum] = [measure[3], measure[7], measure[11]];
  const corner = (at: number): vec3.Vec3 => vec3.add(origin, [measure[at], measure[at + 1], measure[at + 2]]);
  const box = (at: number): bounds.Bounds => (count > 0 ? { min: corner(at), max: corner(at + 4) } : bounds.EMPTY);
  return { count, core: box(0), bound: box(8), splatSize: opacitySum > 0 ? Math.exp(logSizeSum / opacitySum) : 0 };
}

/** Sorts sets of one SH degree into the leaves of a cell. Wholly transparent splats are left out, unless `keepsClearSplats`. */
export async function orderByLeaf(
  gpu: Gpu,
  held: HandleGroup,
  sets: readonly GpuSplats[],
  cell: Cell,
  keepsClearSplats = false,
): Promise<Level> {
  const [sort, [locate, place, measure]] = await Promise.all([
    prepareSort(gpu),
    Promise.all(
      ['locate', 'place', 'measure'].map((entry) =>
        gpu.kernels.compute({ name: 'levels/order', entry, constants: { LOG_SCALE_RANGE } }),
      ),
    ),
  ]);
  const [{ origin, shDegree }, total, leafCount] = [sets[0], countOf(sets), leavesOf(cell).length];
  const page = blankPage(gpu, held, sets[0], total);
  const bytes = await gpu.submit('order splats', (recorder) => {
    const common = { total, keepsClearSplats, quadsPerRow: halvesPerRow(shDegree) / 8 };
    const onPages = (kernel: Kernel, bindings: Bindings, threads?: number): void => {
      let firstSlot = 0;
      for (const { pages, hasPalette, origin: own } of sets) {
        for (const { count, storedCenters, storedShapes, storedSh } of pages) {
          const stored = { storedCenters, storedShapes, storedSh };
          const source = { ...common, shift: vec3.subtract(own, origin), firstSlot, count, hasPalette };
          recorder.dispatch(kernel, { ...bindings, ...stored, source }, workgroupsFor(threads ?? count));
          firstSlot += count;
        }
      }
    };
    const unsorted = recorder.scratch('places of splats', 4 * total);
    onPages(locate, { keys: unsorted, cells: uploadFor(gpu, recorder, cellStructs(cell, origin)) });
    const { keys, values: slotFromPlace } = sort(recorder, { keys: unsorted, count: total });
    const { storedCenters, storedShapes, storedSh } = page;
    onPages(
      place,
      { slotFromPlace, placedCenters: storedCenters, placedShapes: storedShapes, placedSh: storedSh },
      total,
    );
    const measures = recorder.scratch('measures of leaves', 4 * MEASURE_WORDS * leafCount);
    const source = { ...common, shift: [0, 0, 0], firstSlot: 0, count: total, hasPalette: false };
    recorder.dispatch(measure, { storedCenters, storedShapes, keys, measures, source }, leafCount);
    return recorder.read(measures, 4 * MEASURE_WORDS * leafCount);
  });
  const leaves = Array.from({ length: leafCount }, (_, leaf) =>
    contentOf(new Float32Array(bytes, 4 * MEASURE_WORDS * leaf, MEASURE_WORDS), origin),
  );
  const count = leaves.reduce((sum, leaf) => sum + leaf.count, 0);
  return { splats: sets[0].withPages([{ ...page, count }], false), leaves };
}
