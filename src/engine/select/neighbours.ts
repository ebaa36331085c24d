import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import * as masks from '../../geometry/splats/mask.ts';
import { LOG_SCALE_RANGE } from '../../geometry/splats/pack-splats.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { submitSliced } from '../gpu/slices.ts';
import type { StructFields } from '../gpu/struct-layout.ts';
import type { SelectedCloud } from './histogram.ts';
import { logScaleOf } from './hits.ts';
import { countOf, pagesOf, readMarked, uploadFor, workgroupsFor, type Cloud } from './pages.ts';

/** Splats larger than the level before, up to `largest`, look this far. In the world's units. */
interface Level {
  readonly radius: number;
  readonly largest: number;
}

interface Search extends WorkControl {
  readonly levels: readonly Level[];
  /** A splat that is among those looked for finds itself too. */
  readonly enough: number;
  /** Whether to look among the selected only, and mark those that find enough; or among all, and mark those that do not. */
  readonly nearSelection: boolean;
}

/** A large splat looks this many of its standard deviations far, rounded up to the radius times a power of two. */
export const REACH_IN_SIZES = 4;
export const ISOLATION_LEVELS = 6;

const logOf = (size: number): number => Math.max(-1e9, Math.min(1e9, Math.log(size)));

async function search(gpu: Gpu, clouds: readonly SelectedCloud[], options: Search): Promise<masks.Mask[]> {
  const { levels, enough, nearSelection, signal, onProgress } = options;
  const [link, count, mark] = await Promise.all(
    ['link', 'count', 'mark'].map((entry) =>
      gpu.kernels.compute({ name: 'select/neighbours', entry, constants: { LOG_SCALE_RANGE } }),
    ),
  );
  let total = 0;
  const pages = clouds.flatMap((cloud) => {
    const firstSlot = total;
    total += countOf(cloud.sets);
    return pagesOf(cloud).map((placed) => ({ ...placed, cloud, firstSlot }));
  });
  type Page = (typeof pages)[number];
  const sources = pages.filter(
    ({ cloud, page }) => !nearSelection || masks.size(cloud.selection, page.firstBit, page.firstBit + page.count) > 0,
  );
  const longest = Math.max(1, ...pages.map(({ page }) => page.count));
  const chains = 2 ** Math.ceil(Math.log2(2 * longest));
  // Cells are counted from the first page's origin, so that a scene far from the world's keeps its digits.
  const centred = mat4.translation(vec3.scale(mat4.column(pages[0]?.worldFromStored ?? mat4.IDENTITY, 3), -1));
  const searchOf = ({ page, firstSlot, worldFromStored, cloud }: Page, level: number): StructFields => {
    const perCell = 0.5 / levels[level].radius;
    const cellsFromWorld = mat4.multiply(mat4.compose([0, 0, 0], [0, 0, 0, 1], [perCell, perCell, perCell]), centred);
    return {
      cellsFromStored: mat4.multiply(cellsFromWorld, worldFromStored),
      logScales: [levels[level - 1]?.largest ?? 0, levels[level].largest].map(
        (size) => logOf(size) - logScaleOf(cloud),
      ),
      page,
      firstIndex: 0,
      firstSlot,
      enough,
      hashMask: chains - 1,
      isMasked: nearSelection,
      marksLonely: !nearSelection,
    };
  };

  const held = new HandleGroup();
  const create = (label: string, size: number): BufferHandle =>
    held.add(gpu.memory.createBuffer({ label, owner: 'splat editing', size }));
  try {
    const grid = {
      heads: create('cell chains', 4 * chains),
      links: create('cell links', link.struct('Link').size * longest),
      counts: create('neighbour counts', 4 * Math.max(1, total)),
    };
    const rounds = levels.flatMap((_, level) => sources.map((source) => ({ level, source })));
    for (const [round, { level, source }] of rounds.entries()) {
      gpu.submit('link splats', (recorder) => {
        recorder.clear(grid.heads);
        const among = uploadFor(gpu, recorder, ((nearSelection && source.cloud.selection) || masks.empty(0)).words);
        const bindings = { ...source.stored, ...grid, among, search: searchOf(source, level) };
        recorder.dispatch(link, bindings, workgroupsFor(source.page.count));
      });
      const work = { label: 'count neighbours', total, firstSlice: 2 ** 17, signal };
      await submitSliced(gpu, work, (recorder, first, length) => {
        for (const query of pages) {
          const start = query.firstSlot + query.page.firstBit;
          const [firstIndex, end] = [Math.max(0, first - start), Math.min(query.page.count, first + length - start)];
          if (end <= firstIndex) continue;
          const slice = { ...searchOf(query, level), firstIndex, page: { ...query.page, count: end } };
          recorder.dispatch(count, { ...query.stored, ...grid, search: slice }, workgroupsFor(end - firstIndex));
        }
      });
      onProgress?.((round + 1) / rounds.length);
    }
    return await gpu.submit('mark by neighbours', (recorder) => {
      const markCloud = (cloud: Cloud, hits: BufferHandle): void => {
        for (const each of pages.filter((page) => page.cloud === cloud)) {
          const bindings = { ...each.stored, ...grid, hits, search: searchOf(each, 0) };
          recorder.dispatch(mark, bindings, workgroupsFor(each.page.count));
        }
      };
      return Promise.all(
        clouds.map((cloud) => readMarked(recorder, countOf(cloud.sets), (hits) => markCloud(cloud, hits))),
      );
    });
  } finally {
    held.release();
  }
}

/** For each cloud, the splats within `radius` of a selected one of any cloud. */
export function nearSelection(
  gpu: Gpu,
  clouds: readonly SelectedCloud[],
  radius: number,
  control: WorkControl = {},
): Promise<masks.Mask[]> {
  return search(gpu, clouds, { ...control, levels: [{ radius, largest: Infinity }], enough: 1, nearSelection: true });
}

/** For each cloud, the splats with fewer than `neighbours` others within `radius`, or within their own reach if that is longer. */
export function isolated(
  gpu: Gpu,
  clouds: readonly Cloud[],
  { radius, neighbours, ...control }: WorkControl & { readonly radius: number; readonly neighbours: number },
): Promise<masks.Mask[]> {
  const levels = Array.from({ length: ISOLATION_LEVELS }, (_, level) => ({
    radius: radius * 2 ** level,
    largest: level + 1 < ISOLATION_LEVELS ? (radius * 2 ** level) / REACH_IN_SIZES : Infinity,
  }));
  return search(gpu, clouds, { ...control, levels, enough: neighbours + 1, nearSelection: false });
}
