import type { SourceFile } from '../geometry/work/source-file.ts';
import type { Reference } from './file-index.ts';
import type { Reader } from './reader.ts';

export interface References {
  /** What opening the file reads. */
  readonly needed: readonly Reference[];
  /** Ever coarser levels of detail, each of which can stand in for what is needed. */
  readonly coarser?: readonly (readonly Reference[])[];
  /** A view can choose among the levels, chunk by chunk. */
  readonly isStreamable?: boolean;
}

export const toReferences = (paths: readonly string[]): Reference[] => paths.map((path) => ({ path }));
export const anywhere = (paths: readonly string[]): Reference[] =>
  paths.map((path) => ({ path, searchAllFolders: true }));

/** All that the rest of Tessera needs to know of a format that it opens. Each folder has its own in `format.ts`. */
export interface FileFormat {
  /** How messages list it. */
  readonly label?: string;
  /** Matches the start of a file, as Latin-1 text, and must leave no doubt. */
  readonly signature?: RegExp;
  /** Matches its endings, in lower case. They decide only where the content does not. */
  readonly extensions?: RegExp;
  /** Its files never hold anything but splats. */
  readonly isSplats?: boolean;
  /** Design and survey programs hand it to each other. Downloads often hold one beside a mesh of the same model. */
  readonly isExchange?: boolean;
  /** Fetches the reader when a file first needs it. Some bring large decoders along. */
  read(): Promise<Reader>;
  /** The side files that a file names. */
  references?(file: SourceFile): Promise<References>;
  /**
   * What someone else is sent: the file as it is, if it holds nothing but numbers; a GLB of what is drawn, or of its points;
   * or the file cleaned by code of its own in `ops/publish`.
   */
  readonly sharedAs: 'it is' | 'drawn' | 'points' | 'cleaned';
}
