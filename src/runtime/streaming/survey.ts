/** Finds how much of a frame each chunk makes, so that what is hidden gives way to what is seen. */
import { splatObjectsOf, type FrameObject } from '../../engine/frame/request.ts';
import type { Gpu } from '../../engine/gpu/gpu.ts';
import type { TextureHandle } from '../../engine/gpu/handle.ts';
import { sampleSlots } from '../../engine/splats/sample-slots.ts';
import { NO_LEVEL } from './choose-levels.ts';
import { NOT_SURVEYED, type Piece, type StreamedNode } from './streamed-node.ts';

const MOVING_SURVEY_MS = 150;
const LOADING_SURVEY_MS = 600;
/** Each survey may change the picture, and a view at rest must come to an end. */
const [MOST_WHILE_LOADING, MOST_WHEN_LOADED] = [8, 2];
/** Of its earlier share, which a chunk keeps in a moving view, so that passing behind a tree does not make it coarse. */
const MEMORY = 0.6;

export interface ViewPhase {
  readonly hasMoved: boolean;
  /** Files are on their way, or levels are fading. */
  readonly isChanging: boolean;
  /** A budget keeps some chunk coarser than it should be. */
  readonly isLimited: boolean;
}

export class Surveyor {
  readonly #gpu: Gpu;
  #lastMs = -Infinity;
  #isUnderWay = false;
  /** Since the camera last moved. */
  #taken = { loading: 0, loaded: 0 };

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
  }

  /** Whether the levels on screen may yet be changed by a survey of this view. */
  isOwed({ hasMoved, isLimited }: ViewPhase): boolean {
    return isLimited && (hasMoved || this.#isUnderWay || this.#taken.loaded < MOST_WHEN_LOADED);
  }

  /** Call it straight after each frame is submitted. Returns undefined if no survey is due. */
  follow(
    phase: ViewPhase,
    slots: TextureHandle,
    objects: readonly FrameObject[],
    streams: readonly StreamedNode[],
  ): Promise<void> | undefined {
    const { hasMoved, isChanging, isLimited } = phase;
    if (hasMoved) this.#taken = { loading: 0, loaded: 0 };
    if (this.#isUnderWay || !(isChanging || isLimited)) return undefined;
    const [taken, waitedMs] = [this.#taken, performance.now() - this.#lastMs];
    if (hasMoved) {
      if (waitedMs < MOVING_SURVEY_MS) return undefined;
    } else if (isChanging) {
      if (taken.loading >= MOST_WHILE_LOADING || (taken.loading > 0 && waitedMs < LOADING_SURVEY_MS)) return undefined;
      taken.loading++;
    } else {
      if (taken.loaded >= MOST_WHEN_LOADED) return undefined;
      taken.loaded++;
    }
    [this.#isUnderWay, this.#lastMs] = [true, performance.now()];
    return this.#survey(slots, objects, streams, hasMoved ? MEMORY : 0).finally(() => (this.#isUnderWay = false));
  }

  async #survey(
    slots: TextureHandle,
    objects: readonly FrameObject[],
    streams: readonly StreamedNode[],
    memory: number,
  ): Promise<void> {
    // An override may draw a set's ranges from other buffers.
    const piecesOf = new Map(
      streams.flatMap(({ sets }) => Array.from(sets, ([set, pieces]) => [set.pages[0].ranges, pieces] as const)),
    );
    const inOrder = splatObjectsOf(objects).flatMap(
      ({ splats }): readonly (Partial<Piece> & { count: number })[] =>
        piecesOf.get(splats.pages[0].ranges) ?? [{ count: splats.slotCount }],
    );
    // A chunk whose level is empty cannot show how much of it would be seen.
    const blank = (stream: StreamedNode): Float32Array =>
      stream.seen.map((_, chunk) =>
        stream.shown[chunk] === NO_LEVEL || !stream.fileOf(chunk, stream.shown[chunk]) ? NOT_SURVEYED : 0,
      );
    const seen = new Map(streams.map((stream) => [stream, blank(stream)]));
    const samples = (await sampleSlots(this.#gpu, slots)).sort();
    let [at, end] = [samples.lastIndexOf(-1) + 1, 0];
    for (const { stream, chunk, count } of inOrder) {
      const first = at;
      for (end += count; at < samples.length && samples[at] < end;) at++;
      const shares = stream && seen.get(stream)!;
      if (shares && shares[chunk!] !== NOT_SURVEYED) shares[chunk!] += (at - first) / samples.length;
    }
    for (const [stream, shares] of seen) {
      stream.seen = shares.map((share, chunk) =>
        share === NOT_SURVEYED ? share : Math.max(share, memory * stream.seen[chunk]),
      );
    }
  }
}
