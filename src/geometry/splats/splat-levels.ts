/** A scene of splats in chunks, each at several levels of detail, whose files are fetched as a view needs them. */
import type { Bounds } from '../maths/bounds.ts';
import type { ShDegree } from './splats.ts';

/** The `file` of a level that has no splats in its chunk. */
export const NO_FILE = -1;

/** Consecutive splats of one file. */
export interface ChunkLevel {
  readonly file: number;
  readonly first: number;
  readonly count: number;
  /** The size of the detail that it has lost, in the model's units. */
  readonly error: number;
}

export interface SplatChunk {
  /** It holds the splats' extents. */
  readonly bounds: Bounds;
  /** Of their centres, where the file tells. */
  readonly core: Bounds;
  /** From the finest, whose error is 0, to the coarsest. */
  readonly levels: readonly ChunkLevel[];
}

export interface LevelFile {
  /** Of its `meta.json`, among the asset's files. */
  readonly path: string;
  readonly count: number;
  /** Of a file of the finest level: the number of its first splat in a node's masks. */
  readonly firstBit?: number;
}

export interface SplatLevels {
  readonly files: readonly LevelFile[];
  readonly chunks: readonly SplatChunk[];
  /** At the finest level. */
  readonly count: number;
  readonly shDegree: ShDegree;
  /** Of the centres where the file tells, or else of the extents. */
  readonly bounds: Bounds;
  /** Without the outermost 2% on each side of each axis. */
  readonly coreBounds: Bounds;
}
