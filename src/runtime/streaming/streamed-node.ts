/** One object of a streamed asset: which level each of its chunks shows, and the sets of splats that this makes. */
import type { GpuSplats, SplatRange } from '../../engine/splats/gpu-splats.ts';
import type { Camera } from '../../geometry/cameras/camera.ts';
import { NO_FILE } from '../../geometry/splats/splat-levels.ts';
import type { SceneNode } from '../../scene/document.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { NO_LEVEL, type Candidate } from './choose-levels.ts';
import { sighter } from './sight.ts';
import type { StreamedAsset, StreamedFile } from './streamed-asset.ts';
import type { StreamedEdits } from './streamed-edits.ts';

/** A chunk that a camera sees. */
export interface Sighting extends Candidate {
  readonly stream: StreamedNode;
  readonly chunk: number;
}

/** One level of one chunk, as a frame draws it. */
export interface Piece extends SplatRange {
  readonly stream: StreamedNode;
  readonly chunk: number;
  readonly file: StreamedFile;
}

/** A chunk that no sample of the last frame met may still show through, or come out from behind another. */
const UNSEEN_WEIGHT = 0.01;
/** Of a chunk that has come into view since. Others hide most of most chunks. */
const UNKNOWN_WEIGHT = 0.2;

export const NOT_SURVEYED = -1;

/** Neighbours with the same weight become one. */
function joined(pieces: readonly Piece[]): SplatRange[] {
  const ranges: { first: number; count: number; weight: number }[] = [];
  for (const { first, count, weight } of pieces) {
    const last = ranges.at(-1);
    if (last?.weight === weight && last.first + last.count === first) last.count += count;
    else ranges.push({ first, count, weight });
  }
  return ranges;
}

export class StreamedNode {
  readonly asset: StreamedAsset;
  /** By chunk: the level on screen, the one that is fading out, and when that began. */
  readonly shown: Int8Array;
  readonly former: Int8Array;
  readonly changedAtMs: Float64Array;
  /**
   * `shown` as it was when the camera last moved. A choice that favoured what the one before it had chosen could go round
   * in a circle, and a view at rest would never settle.
   */
  readonly favoured: Int8Array;
  /** By chunk, the share of a recent frame's pixels that it made, or `NOT_SURVEYED`. */
  seen: Float32Array;
  edits: StreamedEdits | undefined;
  /** A set for each file that is drawn, with its pieces in the order of their slots. */
  sets: ReadonlyMap<GpuSplats, readonly Piece[]> = new Map();

  constructor(asset: StreamedAsset) {
    const { length } = asset.levels.chunks;
    this.asset = asset;
    this.shown = new Int8Array(length).fill(NO_LEVEL);
    this.favoured = this.shown.slice();
    this.former = new Int8Array(length).fill(NO_LEVEL);
    this.seen = new Float32Array(length).fill(NOT_SURVEYED);
    this.changedAtMs = new Float64Array(length);
  }

  /** With `isViewport`, what its last frames showed counts too. */
  sight(node: SceneNode, camera: Camera, isViewport: boolean): Sighting[] {
    const see = sighter(camera, worldFromModel(node));
    const sightings: Sighting[] = [];
    this.asset.levels.chunks.forEach((each, chunk) => {
      const sight = this.edits?.removes(chunk) ? undefined : see(each);
      if (!sight) {
        if (isViewport) this.shown[chunk] = this.former[chunk] = NO_LEVEL;
        return;
      }
      const seen = isViewport ? this.seen[chunk] : NOT_SURVEYED;
      const weight = seen === NOT_SURVEYED ? UNKNOWN_WEIGHT * sight.share : seen + UNSEEN_WEIGHT * sight.share;
      const favoured = isViewport ? this.favoured[chunk] : NO_LEVEL;
      sightings.push({ stream: this, chunk, levels: each.levels, pxPerUnit: sight.pxPerUnit, weight, favoured });
    });
    return sightings;
  }

  /** Undefined for a level without splats. */
  fileOf(chunk: number, level: number): StreamedFile | undefined {
    const { file } = this.asset.levels.chunks[chunk].levels[level];
    return file === NO_FILE ? undefined : this.asset.files[file];
  }

  canDraw(file: StreamedFile | undefined): boolean {
    return !file || (!!file.unpacked && (this.edits?.isReadyFor(file) ?? true));
  }

  /** All of a file that can be drawn, with the edits applied. */
  splatsOf(file: StreamedFile): GpuSplats {
    return this.edits?.splatsOf(file) ?? file.unpacked!.splats;
  }

  /** Makes the sets that draw these pieces. */
  show(pieces: readonly Piece[]): void {
    const sorted = pieces.toSorted((a, b) => a.file.index - b.file.index || a.first - b.first);
    const sets = new Map<GpuSplats, Piece[]>();
    for (const [file, own] of Map.groupBy(sorted, (piece) => piece.file)) {
      const set = this.splatsOf(file);
      const count = own.reduce((sum, piece) => sum + piece.count, 0);
      sets.set(set.withPages([{ ...set.pages[0], count, ranges: joined(own) }]), own);
    }
    this.sets = sets;
  }
}

/** A bit for each of a chunk's levels whose file passes `test`. */
export function levelsWhere(
  { stream, chunk, levels }: Sighting,
  test: (file: StreamedFile | undefined) => boolean,
): number {
  let bits = 0;
  for (let level = 0; level < levels.length; level++) if (test(stream.fileOf(chunk, level))) bits |= 1 << level;
  return bits;
}

export function pieceOf(
  { stream, chunk, levels }: Pick<Sighting, 'stream' | 'chunk' | 'levels'>,
  level: number,
  weight: number,
): Piece | undefined {
  const file = level === NO_LEVEL ? undefined : stream.fileOf(chunk, level);
  return file && { stream, chunk, file, first: levels[level].first, count: levels[level].count, weight };
}
