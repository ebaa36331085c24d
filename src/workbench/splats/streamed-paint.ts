import type { Kernel } from '../../engine/gpu/kernels.ts';
import { PaintedSplats, preparePaint } from '../../engine/select/painted-splats.ts';
import type { GpuSplats } from '../../engine/splats/gpu-splats.ts';
import * as masks from '../../geometry/splats/mask.ts';
import type { DrawnObject } from '../../runtime/draw-list.ts';
import type { Engine } from '../../runtime/engine.ts';
import type { Override } from '../../runtime/overrides.ts';
import { masksForFile } from '../../runtime/streaming/level-masks.ts';
import type { StreamedFile } from '../../runtime/streaming/streamed-asset.ts';
import { Changes, type Watched } from '../../runtime/watch.ts';
import type { Workbench } from '../workbench.ts';
import { PAINTS } from './paint.ts';
import { splatSelection } from './selection.ts';
import { splatStore } from './store.ts';

/** One selection in one file. */
interface Tint {
  /** Absent while it is being carried over to the file's level, and if it has none of the file's splats. */
  mask?: masks.Mask;
  painted?: { readonly source: GpuSplats; readonly splats: PaintedSplats };
}

/** Shows the selection of streamed objects, in whichever files the view draws. */
export class StreamedPaint implements Override {
  readonly follows: Watched;
  readonly #workbench: Workbench;
  readonly #engine: Engine;
  readonly #arrivals = new Changes();
  readonly #tints = new Map<masks.Mask, Map<StreamedFile, Tint>>();
  readonly #ended = new AbortController();

  constructor(workbench: Workbench, engine: Engine) {
    this.#workbench = workbench;
    this.#engine = engine;
    const store = splatStore(workbench);
    this.follows = {
      sources: [workbench.history, store, this.#arrivals],
      inputs: () => [workbench.history.getState().splatSelection, store.getState().tinted, this.#arrivals.count],
    };
  }

  async apply(objects: readonly DrawnObject[]): Promise<readonly DrawnObject[]> {
    const selections = splatSelection(this.#workbench);
    const shown = splatStore(this.#workbench).getState().tinted ? this.#engine.residency.streamer.shown : [];
    const selected = shown.filter(({ node, stream }) => selections.get(node.id)?.count === stream.asset.levels.count);
    const kernel = selected.length > 0 ? await preparePaint(this.#engine.gpu) : undefined;
    const [replacements, used] = [new Map<GpuSplats, GpuSplats>(), new Set<Tint>()];
    for (const { node, stream } of selected) {
      for (const [set, [{ file }]] of stream.sets) {
        const tint = this.#tintOf(selections.get(node.id)!, file);
        used.add(tint);
        if (!tint.mask) continue;
        const [page] = this.#painted(tint, stream.splatsOf(file), kernel!).pages;
        replacements.set(set, set.withPages([{ ...page, count: set.slotCount, ranges: set.pages[0].ranges }]));
      }
    }
    for (const [selection, byFile] of this.#tints) {
      for (const tint of byFile.values()) if (!used.has(tint)) this.#unpaint(tint);
      if (![...selections.values()].includes(selection)) this.#tints.delete(selection);
    }
    return objects.map((object) => {
      const { model } = object;
      if (!model.splats.some((set) => replacements.has(set))) return object;
      return { ...object, model: model.withSplats(model.splats.map((set) => replacements.get(set) ?? set)) };
    });
  }

  release(): void {
    this.#ended.abort();
    for (const byFile of this.#tints.values()) for (const tint of byFile.values()) this.#unpaint(tint);
  }

  #tintOf(selection: masks.Mask, file: StreamedFile): Tint {
    const byFile = this.#tints.get(selection) ?? new Map<StreamedFile, Tint>();
    this.#tints.set(selection, byFile);
    if (byFile.has(file)) return byFile.get(file)!;
    const tint: Tint = {};
    byFile.set(file, tint);
    const take = ([mask]: readonly masks.Mask[]): void => {
      if (masks.size(mask) > 0) tint.mask = mask;
    };
    const found = masksForFile(this.#engine.runtime, file, [selection], this.#ended.signal);
    if (Array.isArray(found)) take(found);
    else void this.#workbench.jobs.alertOnFailure(found.then(take).then(this.#arrivals.announce));
    return tint;
  }

  #painted(tint: Tint, source: GpuSplats, kernel: Kernel): GpuSplats {
    const { gpu } = this.#engine;
    if (tint.painted?.source !== source) {
      this.#unpaint(tint);
      gpu.submit('paint splats', (recorder) => {
        tint.painted = { source, splats: new PaintedSplats(gpu, recorder, [source], PAINTS.selected) };
        tint.painted.splats.update(recorder, kernel, { selection: tint.mask, mode: 'add' });
      });
    }
    return tint.painted!.splats.sets[0];
  }

  #unpaint(tint: Tint): void {
    tint.painted?.splats.release();
    tint.painted = undefined;
  }
}
