import type { EncodedImage } from '../geometry/looks/material.ts';
import type { Model, UpAxis } from '../geometry/models/model.ts';
import type { Provenance } from '../geometry/models/provenance.ts';
import type { SplatStream } from '../geometry/splats/splats.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';
import { FileIndex } from './file-index.ts';
import type { ArrayPool } from './mesh/array-pool.ts';
import type { ReadOptions } from './source.ts';
import type { Team } from './team/team.ts';

export interface ReadContext {
  readonly files: FileIndex;
  /** As in `AssetFiles`. */
  readonly isStored?: boolean;
  readonly options?: ReadOptions;
  /** Takes the share done, from 0 to 1. Throws once the job is cancelled, so call it for every chunk. */
  progress(share: number): void;
  /** For the arrays of finished primitives. */
  readonly arrays?: ArrayPool;
  warn(message: string): void;
  /** Shares the work on large pictures. */
  readonly team?: Team;
  /** Puts in the pictures that filters have left in the asset. Only a reader that works on texels needs to ask. */
  withReplacements?(images: readonly EncodedImage[]): Promise<readonly EncodedImage[]>;
}

/** For reading that has no side files, and nobody to tell of its progress or its warnings. */
export const SILENT: ReadContext = { files: new FileIndex([]), progress: () => undefined, warn: () => undefined };

export type Meshes = Pick<Model, 'parts' | 'primitives' | 'placements' | 'materials' | 'images' | 'rig' | 'variants'>;

/** What a reader finds. Splats are only decoded as their blocks are asked for. */
export interface Contents {
  readonly meshes?: Meshes;
  readonly splats?: AsyncIterable<SplatStream> | Iterable<SplatStream>;
  readonly lights?: Model['lights'];
  readonly cameras?: Model['cameras'];
  readonly provenance?: Provenance;
  readonly upAxis: UpAxis;
  readonly millimetresPerUnit?: number;
  readonly tolerance?: Model['tolerance'];
}

export type Reader = (file: SourceFile, context: ReadContext) => Promise<Contents>;

/** The context for one step of a read, whose progress runs from `from` to `to` of the whole. */
export function stepOf(context: ReadContext, from: number, to: number): ReadContext {
  return { ...context, progress: (share) => context.progress(from + share * (to - from)) };
}
