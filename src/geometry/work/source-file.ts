/** A file as it was dropped, fetched or named on the command line. */
export interface SourceFile {
  /** Relative, with '/' between folders. */
  readonly path: string;
  readonly blob: Blob;
}
