import pLimit from 'p-limit';
import type { JobContext } from '../geometry/work/control.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';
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

/** For the files of all assets together: each takes a request, or a decompressor, while it is found. */
const inTurn = pLimit(16);

/** A file that cannot be had is left out, and the first such failure is told. */
export async function resolveFiles(
  manifest: Manifest,
  resolver: Resolver,
  { signal, onProgress }: JobContext,
): Promise<{ files: SourceFile[]; failure?: unknown }> {
  const wanted = Object.entries(manifest.files);
  let done = 0;
  const resolve = async ([path, sha256]: [string, string]): Promise<SourceFile> => {
    signal.throwIfAborted();
    let reached = 0;
    const advance = (part: number): void => {
      done += part - reached;
      reached = part;
      onProgress(done / wanted.length);
    };
    const blob = await resolver({ sha256, path, manifest }, { signal, onProgress: advance });
    advance(1);
    return { path, blob };
  };
  const results = await Promise.allSettled(wanted.map((file) => inTurn(resolve, file)));
  signal.throwIfAborted();
  return {
    files: results.flatMap((result) => (result.status === 'fulfilled' ? result.value : [])),
    failure: results.find((result) => result.status === 'rejected')?.reason,
  };
}
