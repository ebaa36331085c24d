import type { Gpu } from '../../engine/gpu/gpu.ts';
import { HandleGroup } from '../../engine/gpu/handle-group.ts';
import { copyOfRun } from '../../engine/levels/level-page.ts';
import type { Level } from '../../engine/levels/order.ts';
import { quantisersOf } from '../../engine/quantise/quantise.ts';
import type { GpuSplats } from '../../engine/splats/gpu-splats.ts';
import { sogPathOf, type LeafRun } from '../../formats/sog/write-levels.ts';
import { sogFiles } from '../../formats/sog/write.ts';
import type { WriteContext } from '../../formats/splat-output/writer.ts';
import { translation } from '../../geometry/maths/mat4.ts';
import { largestCells, leavesOf, type Cell, type Leaf } from '../../geometry/splats/cells.ts';
import * as masks from '../../geometry/splats/mask.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';

export interface FilesOptions extends Pick<WriteContext, 'team' | 'warn' | 'credits'> {
  /** A file has at most so many splats, unless one leaf has more. */
  readonly fileSplats: number;
  readonly signal: AbortSignal;
  readonly put: (file: SourceFile) => Promise<void> | void;
}

/** A SOG that is still being filled. */
interface OpenFile {
  readonly level: number;
  readonly part: number;
  /** Its place among the names of all. */
  readonly index: number;
  readonly held: HandleGroup;
  readonly sets: GpuSplats[];
  count: number;
}

/** Each file has its own palette, whose rows cost more bytes than splats do. Small files can afford a row a splat. */
const paletteRowsFor = (count: number): number => Math.round(Math.max(Math.min(count, 8192), count / 4));

/** Packs the levels of one region after another into SOGs, each of one level and of neighbouring leaves. */
export class LevelFiles {
  readonly filenames: string[] = [];
  /** By level. */
  readonly runs = new Map<Leaf, LeafRun[]>();
  readonly #gpu: Gpu;
  readonly #options: FilesOptions;
  /** The latest of each level. */
  readonly #latest: OpenFile[] = [];
  readonly #open = new Set<OpenFile>();
  readonly #writing = new Set<Promise<void>>();

  constructor(gpu: Gpu, options: FilesOptions) {
    this.#gpu = gpu;
    this.#options = options;
  }

  /** It copies what it needs of the level, and resolves once the encoders can take more. */
  async add(region: Cell, number: number, { splats, leaves }: Level): Promise<void> {
    const { fileSplats, team } = this.#options;
    const contents = new Map(leavesOf(region).map((leaf, index) => [leaf, leaves[index]]));
    const countIn = (cell: Cell): number => leavesOf(cell).reduce((sum, leaf) => sum + contents.get(leaf)!.count, 0);
    let first = 0;
    for (const cell of largestCells(region, (each) => countIn(each) <= fileSplats)) {
      const count = countIn(cell);
      const file = count > 0 ? this.#fileWithRoom(number, count) : undefined;
      file?.sets.push(copyOfRun(this.#gpu, file.held, splats, first, count));
      first += count;
      for (const leaf of leavesOf(cell)) {
        const content = contents.get(leaf)!;
        const run = { ...content, file: (file ?? this.#latest[number])?.index ?? 0, offset: file?.count ?? 0 };
        this.runs.set(leaf, [...(this.runs.get(leaf) ?? []), run]);
        if (file) file.count += content.count;
      }
      while (this.#writing.size > 2 * team.size) await Promise.race(this.#writing);
    }
    // Only the small files of coarse levels wait for the next region.
    for (const file of this.#open) if (2 * file.count > fileSplats) this.#close(file);
  }

  async finish(): Promise<void> {
    for (const file of this.#open) this.#close(file);
    await Promise.all(this.#writing);
  }

  /** Waits for the files that are under way, whether they fail or not. */
  async release(): Promise<void> {
    await Promise.allSettled(this.#writing);
    for (const { held } of this.#open) held.release();
  }

  #fileWithRoom(level: number, count: number): OpenFile {
    const latest = this.#latest[level] as OpenFile | undefined;
    if (latest && this.#open.has(latest)) {
      if (latest.count + count <= this.#options.fileSplats) return latest;
      this.#close(latest);
    }
    const part = latest ? latest.part + 1 : 0;
    const index = this.filenames.push(sogPathOf(level, part)) - 1;
    this.#open.add((this.#latest[level] = { level, part, index, held: new HandleGroup(), sets: [], count: 0 }));
    return this.#latest[level];
  }

  #close(file: OpenFile): void {
    this.#open.delete(file);
    const writing = this.#write(file).finally(() => file.held.release());
    this.#writing.add(writing);
    // One that fails stays, so that the next wait throws its error.
    writing.then(
      () => this.#writing.delete(writing),
      () => undefined,
    );
  }

  async #write({ level, part, held, sets, count }: OpenFile): Promise<void> {
    const { signal, put, ...context } = this.#options;
    const gathered = sets.map((set) => ({ set, present: masks.range(set.slotCount), firstBit: 0 }));
    const transforms = sets.map(({ origin }) => translation(origin));
    const layout = { transforms, shDegree: sets[0].shDegree, keepsPalette: false, keepsOrder: true };
    const splats = await quantisersOf(this.#gpu, gathered, held, signal).sog(layout);
    const files = await sogFiles(splats, sets[0], { ...context, progress() {} }, paletteRowsFor(count));
    await Promise.all(files.map(async ({ path, blob }) => put({ path: sogPathOf(level, part, path), blob })));
  }
}
