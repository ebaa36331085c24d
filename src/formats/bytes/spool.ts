import type { Bytes } from './read.ts';

/** Holds part of a file until the rest is known, such as a body whose header must state its length. */
export interface Spool {
  add(bytes: Bytes): Promise<void>;
  close(): Promise<Blob>;
}

/** A browser moves large blobs to its disk. Node keeps them in memory, so the command line brings its own spools. */
export function blobSpool(): Spool {
  const parts: Blob[] = [];
  return {
    add: async (bytes) => void parts.push(new Blob([bytes])),
    close: async () => new Blob(parts),
  };
}
