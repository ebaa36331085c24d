/** A node's splat edits, applied to each file of its streamed asset as that comes to be drawn. */
import { prepareApply, type ApplyEdits, type EditedSplats } from '../../engine/select/apply.ts';
import type { GpuSplats } from '../../engine/splats/gpu-splats.ts';
import { editedFigures, isChunkRemoved } from '../../geometry/splats/edited-levels.ts';
import { decodeMask, maskCount } from '../../geometry/splats/mask-codec.ts';
import * as masks from '../../geometry/splats/mask.ts';
import { removedBy, withMasks, type SplatEdits } from '../../geometry/splats/splat-edits.ts';
import type { SceneNode } from '../../scene/document.ts';
import { editKeyOf } from '../../scene/splat-nodes.ts';
import type { Engine } from '../engine.ts';
import { encodedEdits } from '../splats/stored-edits.ts';
import { masksForFile } from './level-masks.ts';
import type { StreamedAsset, StreamedFile } from './streamed-asset.ts';
import { replaceByWhole } from './whole.ts';

const masksIn = <M>({ deleted, steps }: SplatEdits<M>): M[] =>
  [deleted, ...steps.map(({ mask }) => mask)].filter((mask) => mask !== undefined);

export class StreamedEdits {
  readonly key: string;
  readonly #engine: Engine;
  /** All that is removed is in `deleted`. */
  readonly #edits: SplatEdits;
  readonly #apply: ApplyEdits;
  readonly #removed: readonly boolean[];
  /** In each file's own numbering. A file stays absent if its masks could not be worked out. */
  readonly #byFile = new Map<StreamedFile, SplatEdits>();
  readonly #asked = new Set<StreamedFile>();
  readonly #applied = new Map<StreamedFile, EditedSplats>();
  readonly #ended = new AbortController();
  readonly #waiting = new Set<Promise<unknown>>();

  constructor(engine: Engine, key: string, asset: StreamedAsset, edits: SplatEdits, apply: ApplyEdits) {
    this.key = key;
    this.#engine = engine;
    this.#edits = edits;
    this.#apply = apply;
    this.#removed = asset.levels.chunks.map((chunk) => isChunkRemoved(asset.levels, chunk, edits));
  }

  /** Whether a file that is on the GPU still waits for its masks. */
  get isBusy(): boolean {
    return this.#waiting.size > 0;
  }

  /** Such a chunk need not be fetched. */
  removes(chunk: number): boolean {
    return this.#removed[chunk];
  }

  /** Of a file on the GPU. The first call starts to work out its masks, which may need files of the finest level. */
  isReadyFor(file: StreamedFile): boolean {
    if (!this.#asked.has(file)) this.#prepare(file);
    return this.#byFile.has(file);
  }

  /** Resolves when these files, which are on the GPU, have their masks or have failed to get them. */
  async prepareAll(files: readonly StreamedFile[]): Promise<void> {
    for (const file of files) this.isReadyFor(file);
    await Promise.all(this.#waiting);
  }

  splatsOf(file: StreamedFile): GpuSplats {
    if (!this.isReadyFor(file)) throw new Error(`${file.path}: its edits are not ready`);
    if (!this.#applied.has(file)) {
      const { splats } = file.unpacked!;
      this.#applied.set(file, this.#apply([splats], this.#byFile.get(file)!));
    }
    return this.#applied.get(file)!.sets[0];
  }

  /** For a file that is being evicted. Its masks stay. */
  drop(file: StreamedFile): void {
    this.#applied.get(file)?.copies.release();
    this.#applied.delete(file);
  }

  release(): void {
    this.#ended.abort();
    for (const file of this.#applied.keys()) this.drop(file);
  }

  #prepare(file: StreamedFile): void {
    const { runtime, residency } = this.#engine;
    this.#asked.add(file);
    const whole = masksIn(this.#edits);
    const take = (own: readonly masks.Mask[]): void =>
      void this.#byFile.set(
        file,
        withMasks(this.#edits, (mask) => own[whole.indexOf(mask)]),
      );
    const found = masksForFile(runtime, file, whole, this.#ended.signal);
    if (Array.isArray(found)) return take(found);
    const finished = runtime.jobs.alertOnFailure(found.then(take)).then(() => {
      this.#waiting.delete(finished);
      residency.streamer.loader.changes.announce();
    });
    this.#waiting.add(finished);
  }
}

/**
 * Edits that move splats out of their chunks, or that number other splats than the list of levels does, need the asset
 * whole. It then loads that, and gives undefined. `asset` is absent where only a merged file is streamed.
 */
export async function prepareEdits(
  engine: Engine,
  node: SceneNode,
  asset: StreamedAsset | undefined,
): Promise<StreamedEdits | undefined> {
  const { runtime } = engine;
  const encoded = await encodedEdits(runtime, node);
  const counts: number[] = [];
  withMasks(encoded, (bytes) => counts.push(maskCount(bytes)));
  const isMoved = encoded.steps.some(({ kind }) => kind === 'transform');
  if (!asset || isMoved || node.splatEdits?.joined?.length || counts.some((count) => count !== asset.levels.count)) {
    await replaceByWhole(runtime, [node], 'showing its edits');
    return undefined;
  }
  const decoded = withMasks(encoded, (bytes) => decodeMask(bytes, asset.levels.count));
  const edits = { deleted: removedBy(decoded), steps: decoded.steps };
  const info = editedFigures(asset.levels, edits);
  runtime.session.setState(({ editedInfo }) => ({ editedInfo: { ...editedInfo, [node.id]: info } }));
  return new StreamedEdits(engine, editKeyOf(node), asset, edits, await prepareApply(engine.gpu));
}
