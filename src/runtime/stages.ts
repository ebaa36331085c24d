/** Shows a model coarse first: each of its manifest's stages takes the place of the one before, and then the entry does. */
import { baseName } from '../formats/source.ts';
import type { JobContext } from '../geometry/work/control.ts';
import type { AssetId } from '../scene/document.ts';
import type { AssetContent } from '../storage/assets.ts';
import type { AssetFetcher, Fetched } from './asset-fetcher.ts';
import { splitJob } from './jobs.ts';
import { discard, type LoadedAsset } from './models.ts';
import type { SceneRuntime } from './scene-runtime.ts';

export interface FirstStage {
  readonly content: AssetContent;
  readonly loaded: LoadedAsset;
  /** Brings the later stages and the entry, once the runtime has this one under `id`. */
  complete(id: AssetId): Promise<void>;
}

async function load(runtime: SceneRuntime, name: string, fetched: Fetched, context: JobContext): Promise<LoadedAsset> {
  if (fetched.failure) throw fetched.failure;
  return runtime.models.load(name, fetched.content, context);
}

/** Returns undefined if the stage cannot be had or read: the entry may still be. */
export async function openFirstStage(
  runtime: SceneRuntime,
  fetcher: AssetFetcher,
  fetching: JobContext,
  loading: JobContext,
): Promise<FirstStage | undefined> {
  const { entry, stages: [first, ...later] = [] } = fetcher.manifest;
  const name = baseName(entry);
  // The reader's code comes while the files do.
  void import('../ops/open-in-worker.ts').catch(() => undefined);
  const fetched = await fetcher.fetch(first.entry, first.files, fetching);
  const loaded = await load(runtime, name, fetched, loading).catch(() => loading.signal.throwIfAborted());
  if (!loaded) return undefined;

  const bringRest = async (id: AssetId, context: JobContext): Promise<void> => {
    const steps = splitJob(context, Array<number>(later.length + 1).fill(1));
    const silent = { ...context, onProgress() {} };
    const fetchAt = (at: number): Promise<Fetched> =>
      at < later.length ? fetcher.fetch(later[at].entry, later[at].files, steps[at]) : fetcher.entry(steps[at]);
    let next = fetchAt(0);
    for (let at = 0; at <= later.length; at++) {
      const arrived = await next;
      // The line stays busy while this one is read. A failure is thrown in its turn.
      if (at < later.length) (next = fetchAt(at + 1)).catch(() => undefined);
      const finer = await load(runtime, name, arrived, silent).catch((error: unknown) => {
        if (at === later.length) throw error;
      });
      if (!finer) continue;
      if (!runtime.scene.nodes.some(({ asset }) => asset === id)) return discard(finer);
      runtime.files.extend(id, arrived.content);
      runtime.models.adopt(id, finer);
    }
  };
  const complete = (id: AssetId): Promise<void> =>
    runtime.jobs.run(`Loading ${name}`, (context) => bringRest(id, context).finally(() => fetcher.end()));
  return { content: fetched.content, loaded, complete };
}
