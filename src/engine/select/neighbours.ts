import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import * as masks from '../../geometry/splats/mask.ts';
import { LOG_SCALE_RANGE } from '../../geometry/splats/pack-splats.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { submitSliced } from '../gpu/slices.ts';
import type { StructFields } from '../gpu/struct-layout.ts';
import type { SelectedCloud } from './histogram.ts';
import { logScaleOf } from './hits.ts';
import { countOf, pagesOf, readMarked, workgroupsFor, type Cloud, type PlacedPage } from './pages.ts';

/** Splats larger than the level before, up to `largest`, look this far. In the world's units. */
interface Level {
  readonly radius: number;
  readonly largest: number;
}

export interface SearchOptions extends WorkControl {
  /** Links at most so many splats at a time, and fewer than a binding holds. */
  readonly mostLinks?: number;
}

interface Search extends SearchOptions {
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

/** How many links a splat follows before it leaves the search to the others; see `shaders/select/neighbours.wesl`. */
export const PATIENCE = 256;
/** The hash has 24 bits, for twice as many chains as links. */
const MOST_LINKS = 2 ** 23;
/** Few splats give up, and fewer chains stay in the cache. */
const CHAINS_PER_DOUBTFUL_CHAIN = 32;

export const compileSearch = (gpu: Gpu): Promise<Kernel[]> =>
  Promise.all(
    ['link', 'count', 'credit', 'mark'].map((entry) =>
      gpu.kernels.compute({ name: 'select/neighbours', entry, constants: { LOG_SCALE_RANGE } }),
    ),
  );

interface Page extends PlacedPage {
  readonly cloud: SelectedCloud;
  /** Of its cloud's first splat, among those of all clouds. */
  readonly firstSlot: number;
}

const startOf = ({ firstSlot, page }: Page): number => firstSlot + page.firstBit;
const endOf = (each: Page): number => startOf(each) + each.page.count;

/** Runs of pages that are linked together. */
function batchesOf(pages: readonly Page[], mostLinks: number): Page[][] {
  const batches: Page[][] = [];
  for (const page of pages) {
    const last = batches.at(-1);
    if (last && endOf(page) - startOf(last[0]) <= mostLinks) last.push(page);
    else batches.push([page]);
  }
  return batches;
}

async function search(gpu: Gpu, clouds: readonly SelectedCloud[], options: Search): Promise<masks.Mask[]> {
  const { levels, enough, nearSelection, signal, onProgress, mostLinks = MOST_LINKS } = options;
  const [link, count, credit, mark] = await compileSearch(gpu);
  let total = 0;
  const pages = clouds.flatMap((cloud) => {
    const firstSlot = total;
    total += countOf(cloud.sets);
    return pagesOf(cloud).map((placed) => ({ ...placed, cloud, firstSlot }));
  });
  const sources = pages.filter(
    ({ cloud, page }) => !nearSelection || masks.size(cloud.selection, page.firstBit, page.firstBit + page.count) > 0,
  );
  const linkBytes = link.struct('Link').size;
  const batches = batchesOf(sources, Math.min(mostLinks, gpu.memory.maxBindingSize / linkBytes));
  const longest = Math.max(1, ...batches.map((batch) => endOf(batch.at(-1)!) - startOf(batch[0])));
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
      firstLinkSlot: 0,
      enough,
      // Near a selection, most splats find nothing and would all give up.
      patience: nearSelection ? 2 ** 32 - 1 : PATIENCE,
      hashMask: chains - 1,
      linksDoubtful: false,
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
      links: create('cell links', linkBytes * longest),
      counts: create('neighbour counts', 4 * Math.max(1, total)),
    };
    const request = { label: 'selection', owner: 'splat editing' };
    const wordsOf = ({ selection }: SelectedCloud): masks.Mask['words'] =>
      ((nearSelection && selection) || masks.empty(0)).words;
    const among = new Map(clouds.map((cloud) => [cloud, held.add(gpu.memory.upload(request, wordsOf(cloud)))]));
    const rounds = levels.flatMap((_, level) => batches.map((batch) => ({ level, batch })));
    const phases = nearSelection ? [count] : [count, credit];
    /** The splats from `first` up to `end` look up one batch, which is linked when the first of all splats does. */
    const record = (recorder: Recorder, kernel: Kernel, round: number, first: number, end: number): void => {
      const [{ level, batch }, linksDoubtful] = [rounds[round], kernel === credit];
      const used = linksDoubtful ? Math.ceil(chains / CHAINS_PER_DOUBTFUL_CHAIN) : chains;
      const chaining = { firstLinkSlot: startOf(batch[0]), hashMask: used - 1, linksDoubtful };
      if (first === 0) recorder.clear(grid.heads, 0, 4 * used);
      for (const source of first === 0 ? batch : []) {
        const search = { ...searchOf(source, level), ...chaining };
        const bindings = { ...source.stored, ...grid, among: among.get(source.cloud)!, search };
        recorder.dispatch(link, bindings, workgroupsFor(source.page.count));
      }
      for (const query of pages) {
        const [firstIndex, count] = [
          Math.max(0, first - startOf(query)),
          Math.min(query.page.count, end - startOf(query)),
        ];
        if (count <= firstIndex) continue;
        const search = { ...searchOf(query, level), ...chaining, firstIndex, page: { ...query.page, count } };
        recorder.dispatch(kernel, { ...query.stored, ...grid, search }, workgroupsFor(count - firstIndex));
      }
    };
    for (const [phase, kernel] of phases.entries()) {
      const work = {
        label: 'count neighbours',
        total: rounds.length * total,
        firstSlice: 2 ** 17,
        signal,
        onProgress: (share: number) => onProgress?.((phase + share) / phases.length),
      };
      await submitSliced(gpu, work, (recorder, first, length) => {
        for (let round = Math.floor(first / total); round * total < first + length; round++)
          record(recorder, kernel, round, Math.max(0, first - round * total), first + length - round * total);
      });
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
  { radius, neighbours, ...control }: SearchOptions & { readonly radius: number; readonly neighbours: number },
): Promise<masks.Mask[]> {
  const levels = Array.from({ length: ISOLATION_LEVELS }, (_, level) => ({
    radius: radius * 2 ** level,
    largest: level + 1 < ISOLATION_LEVELS ? (radius * 2 ** level) / REACH_IN_SIZES : Infinity,
  }));
  return search(gpu, clouds, { ...control, levels, enough: neighbours + 1, nearSelection: false });
}
