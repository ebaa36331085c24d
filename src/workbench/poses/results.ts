/** What a search for poses reports. Scripts see these types, so this file imports nothing that leads to the workers. */
import type { SparseScene } from '../../geometry/captures/sparse-model.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import type { UnplacedPhoto } from '../../ops/poses/unplaced.ts';

export type PoseStage = 'reading' | 'features' | 'matching' | 'mapping';

export type PoseMessage =
  /** `share` is of the stage, from 0 to 1. */
  | { readonly kind: 'progress'; readonly stage: PoseStage; readonly share: number }
  /** The cameras so far, and some of the points. */
  | { readonly kind: 'scene'; readonly scene: SparseScene };

/** Keeps what the stages of a search have found, so that one that was interrupted goes on from there. */
export interface SearchMemory {
  /** Resolves with undefined for a stage that was not kept. */
  recall(stage: string): Promise<unknown>;
  keep(stage: string, result: unknown): void;
}

export interface FoundPoses {
  readonly photos: number;
  readonly posed: number;
  readonly points: number;
  /** The mean reprojection error, in pixels. */
  readonly error: number;
  readonly unplaced: readonly UnplacedPhoto[];
  /** Whether GPS gave the scene metres, with x east and z north. Either way, y is down. */
  readonly isInMetres: boolean;
  readonly scene: SparseScene;
  /** A binary COLMAP model in `sparse/0`. */
  readonly model: readonly SourceFile[];
  /** The posed photos or frames, in `images`. */
  readonly images: readonly SourceFile[];
  /** The masks that came with those photos, in `masks`. */
  readonly masks: readonly SourceFile[];
  /** Whether `images` are a video's frames. */
  readonly areFrames: boolean;
  readonly warnings: readonly string[];
}
