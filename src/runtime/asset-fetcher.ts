import pLimit from 'p-limit';
import type { JobContext } from '../geometry/work/control.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';
import type { Manifest } from '../scene/document.ts';
import type { AssetContent } from '../storage/assets.ts';
import type { Resolver } from '../storage/resolve.ts';
import type { Arrival, Detail } from './detail.ts';
import { splitJob } from './jobs.ts';

export interface Fetched {
  readonly content: AssetContent;
  /** A file that cannot be had is left out, and this is the first such failure. */
  readonly failure?: unknown;
}

/** For the files of all assets together: each takes a request, or a decompressor, while it is found. */
const inTurn = pLimit(16);
/** Of a file whose manifest does not tell. */
const USUAL_BYTES = 1 << 20;
/** Stands for what a streamed asset will lack, until a frame has chosen its levels. */
const USUAL_STREAMED_BYTES = 20 << 20;

/** Gets the files of one asset of a document side by side, and each only once. */
export class AssetFetcher {
  readonly manifest: Manifest;
  readonly #resolver: Resolver;
  readonly #blobs = new Map<string, Blob>();
  readonly #arrivals = new Map<string, Arrival>();

  /** Until `end` is called, `detail` expects the files. */
  constructor(manifest: Manifest, resolver: Resolver, detail?: Detail) {
    this.manifest = manifest;
    this.#resolver = resolver;
    if (!detail) return;
    for (const path of this.#neededPaths) this.#arrivals.set(path, detail.expect(this.#sizeOf(path)));
    if (manifest.options?.streamed) this.#arrivals.set('', detail.expect(USUAL_STREAMED_BYTES));
  }

  /** All that reading the entry needs. Of a streamed asset, that is the entry and what `local` has of the rest. */
  async entry(context: JobContext, local?: (sha256: string) => Promise<Blob | undefined>): Promise<Fetched> {
    const [manifest, resolver] = [this.manifest, this.#resolver];
    const fetched = await this.fetch(manifest.entry, this.#neededPaths, context);
    if (!manifest.options?.streamed) return fetched;
    const others = local ? Object.entries(manifest.files).filter(([path]) => path !== manifest.entry) : [];
    const atHand = await inTurn.map(others, async ([path, sha256]) => {
      const blob = await local!(sha256);
      return blob ? [{ path, blob }] : [];
    });
    const fetchFile: AssetContent['fetchFile'] = async (path, control) =>
      Object.hasOwn(manifest.files, path)
        ? resolver({ sha256: manifest.files[path], path, manifest }, control)
        : undefined;
    const { content, failure } = fetched;
    return { content: { ...content, files: [...content.files, ...atHand.flat()], fetchFile }, failure };
  }

  async fetch(entry: string, paths: readonly string[], context: JobContext): Promise<Fetched> {
    const { manifest } = this;
    const { signal } = context;
    const steps = splitJob(
      context,
      paths.map((path) => this.#sizeOf(path)),
    );
    const resolve = async (path: string, at: number): Promise<SourceFile> => {
      signal.throwIfAborted();
      const onProgress = (fraction: number): void => {
        steps[at].onProgress(fraction);
        this.#arrivals.get(path)?.onProgress(fraction);
      };
      const sha256 = manifest.files[path];
      const blob =
        this.#blobs.get(sha256) ?? (await this.#resolver({ sha256, path, manifest }, { signal, onProgress }));
      this.#blobs.set(sha256, blob);
      onProgress(1);
      return { path, blob };
    };
    const results = await Promise.allSettled(paths.map((path, at) => inTurn(resolve, path, at)));
    signal.throwIfAborted();
    const files = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
    const { url, options, sizes } = manifest;
    const failure: unknown = results.find((result) => result.status === 'rejected')?.reason;
    return { content: { entry, files, url, options, sizes }, failure };
  }

  end(): void {
    for (const arrival of this.#arrivals.values()) arrival.end();
  }

  get #neededPaths(): string[] {
    const { entry, files, options } = this.manifest;
    return options?.streamed ? [entry] : Object.keys(files);
  }

  #sizeOf(path: string): number {
    const { sizes = {} } = this.manifest;
    return Object.hasOwn(sizes, path) ? sizes[path] : USUAL_BYTES;
  }
}
