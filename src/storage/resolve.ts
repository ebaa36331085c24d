import type { Manifest } from '../scene/document.ts';
import { blobByHash, type AssetFile } from './assets.ts';
import { hashBlob } from './hash.ts';

export interface WantedFile {
  readonly sha256: string;
  readonly path: string;
  readonly manifest: Manifest;
}

export interface ResolveOptions {
  readonly signal: AbortSignal;
  /** From 0 to 1. */
  readonly onProgress: (fraction: number) => void;
}

/** Finds the bytes of one file of a document, or rejects with the cause. */
export type Resolver = (file: WantedFile, options: ResolveOptions) => Promise<Blob>;

/** Wraps a resolver whose answers cannot be trusted. It is not asked for what this page already holds. */
export function verified(resolver: Resolver): Resolver {
  return async (file, options) => {
    const here = blobByHash(file.sha256);
    if (here) return here;
    const blob = await resolver(file, options);
    if ((await hashBlob(blob)) !== file.sha256) {
      throw new Error(`${file.path}: its contents are not those that the scene was saved with (the SHA-256 differs)`);
    }
    return blob;
  };
}

/** A file that cannot be had is left out, and the first such failure is told. */
export async function resolveFiles(
  manifest: Manifest,
  resolver: Resolver,
  { signal, onProgress }: ResolveOptions,
): Promise<{ files: AssetFile[]; failure?: unknown }> {
  const wanted = Object.entries(manifest.files);
  const files: AssetFile[] = [];
  let failure: unknown;
  for (const [done, [path, sha256]] of wanted.entries()) {
    signal.throwIfAborted();
    const options: ResolveOptions = { signal, onProgress: (part) => onProgress((done + part) / wanted.length) };
    try {
      files.push({ path, blob: await resolver({ sha256, path, manifest }, options) });
    } catch (error) {
      failure ??= error;
    }
  }
  signal.throwIfAborted();
  return { files, failure };
}
