import type { JobContext } from '../geometry/work/control.ts';
import type { Manifest } from '../scene/document.ts';
import type { AssetLibrary } from './assets.ts';
import { hashBlob } from './hash.ts';

export interface WantedFile {
  readonly sha256: string;
  readonly path: string;
  readonly manifest: Manifest;
}

/** Finds the bytes of one file of a document, or rejects with the cause. */
export type Resolver = (file: WantedFile, options: JobContext) => Promise<Blob>;

/** Wraps a resolver whose answers cannot be trusted. It is not asked for what this page already holds. */
export function verified(resolver: Resolver, held: AssetLibrary): Resolver {
  return async (file, options) => {
    const here = held.blobByHash(file.sha256);
    if (here) return here;
    const blob = await resolver(file, options);
    if ((await hashBlob(blob)) !== file.sha256) {
      throw new Error(`${file.path}: its contents are not those that the scene was saved with (the SHA-256 differs)`);
    }
    return blob;
  };
}
