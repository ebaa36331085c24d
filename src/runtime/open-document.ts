import { messageOf } from '../formats/format-error.ts';
import { baseName } from '../formats/source.ts';
import type { JobContext } from '../geometry/work/control.ts';
import { inSpans } from '../geometry/work/in-spans.ts';
import { assetIdsIn, withAssetIds } from '../scene/asset-references.ts';
import type { AssetId, Manifest, Scene, SceneDocument } from '../scene/document.ts';
import { parseDocument } from '../scene/parse.ts';
import type { AssetContent } from '../storage/assets.ts';
import { verified, type Resolver } from '../storage/resolve.ts';
import { AssetFetcher } from './asset-fetcher.ts';
import { splitJob, withName } from './jobs.ts';
import { discard, type LoadedAsset } from './models.ts';
import type { SceneRuntime } from './scene-runtime.ts';
import { withFormerAxes } from './splats/former-axes.ts';

interface Arrived {
  readonly id: AssetId;
  readonly manifest: Manifest;
  readonly content: AssetContent;
  /** Absent for an asset that is no node's model, such as a panorama or a mask: its user reads it. */
  readonly loaded: LoadedAsset | undefined;
  /** Why some of its files are missing. */
  readonly failure: unknown;
  /** If it is only a stage: fetches the rest, for the id that it has been given. */
  readonly complete?: (id: AssetId) => Promise<void>;
}

export interface ReadOptions {
  /** Gives a file that costs no download. A streamed asset takes all such files at once, so that they are saved with it. */
  readonly local?: (sha256: string) => Promise<Blob | undefined>;
  /** Shows a model's stages while its files are on their way, and reports to the session's `detail`. */
  readonly isProgressive?: boolean;
}

/** A document whose files have been fetched and read. Exactly one of its functions must be called. */
export interface ReadDocument {
  /** Why files are missing. Their objects stand as placeholders. */
  readonly failures: readonly unknown[];
  /** Hands the assets to the runtime. The scene that it returns must become the runtime's with no await between. */
  adopt(): Scene;
  discard(): void;
}

function discardAll(arrived: readonly Arrived[]): void {
  for (const { loaded } of arrived) if (loaded) discard(loaded);
}

/** Does all that can fail before the runtime's scene is touched. `resolver` is trusted to give the right bytes. */
export async function readDocument(
  runtime: SceneRuntime,
  document: SceneDocument,
  resolver: Resolver,
  context: JobContext,
  options: ReadOptions = {},
): Promise<ReadDocument> {
  const arrived = await loadAssets(runtime, document, resolver, context, options);
  const adoptArrived = (): Scene => {
    const [ids, models] = [new Map<AssetId, AssetId>(), new Map<AssetId, LoadedAsset>()];
    for (const { id, manifest, content, loaded } of arrived) {
      const given = runtime.files.addHashed(id, manifest, content);
      ids.set(id, given);
      if (loaded) models.set(given, loaded);
    }
    runtime.models.adoptAll(models);
    runtime.models.publishMissing();
    for (const { id, complete } of arrived) if (complete) void runtime.jobs.alertOnFailure(complete(ids.get(id)!));
    const migrated = withFormerAxes(document, (asset) => models.get(ids.get(asset) ?? asset)?.model);
    const {
      version: _version,
      assets: _assets,
      camera: _camera,
      timeline: _timeline,
      published: _published,
      ...scene
    } = migrated;
    return withAssetIds(scene, ids);
  };
  return {
    failures: arrived.flatMap(({ failure }) => failure ?? []),
    adopt: adoptArrived,
    discard: () => discardAll(arrived),
  };
}

/**
 * Makes an untrusted document the runtime's scene, with no history. Every file is checked against its hash. It resolves
 * once each model has its first stage or its list of levels, and the session's `detail` tells of the rest.
 */
export function showDocument(runtime: SceneRuntime, json: unknown, resolver: Resolver): Promise<void> {
  const open = async (context: JobContext): Promise<void> => {
    const document = parseDocument(json);
    const read = await readDocument(runtime, document, verified(resolver, runtime.files), context, {
      isProgressive: true,
    });
    for (const failure of read.failures) runtime.jobs.alert(messageOf(failure));
    runtime.history.reset(read.adopt());
    runtime.session.setState({ camera: document.camera, timeline: document.timeline });
  };
  return runtime.jobs.run('Opening the scene', (context) => runtime.detail.whileOpening(() => open(context)));
}

/** The first file that cannot be read stops the others. */
async function loadAssets(
  runtime: SceneRuntime,
  document: SceneDocument,
  resolver: Resolver,
  context: JobContext,
  { local, isProgressive }: ReadOptions,
): Promise<Arrived[]> {
  const unreadable = new AbortController();
  const signal = AbortSignal.any([context.signal, unreadable.signal]);
  const ids = [...assetIdsIn(document)];
  const models = new Set(document.nodes.map((node) => node.asset));
  const shown = new Set(document.nodes.filter((node) => node.visible).map((node) => node.asset));
  const steps = splitJob(
    { ...context, signal },
    ids.map(() => 1),
  );
  const [arrived, fetchers]: [Arrived[], AssetFetcher[]] = [[], []];
  const load = async (id: AssetId, index: number): Promise<void> => {
    const manifest = document.assets[id];
    const name = baseName(manifest.entry);
    const [fetching, loading] = splitJob(steps[index], [1, 1]);
    const files = new AssetFetcher(manifest, resolver, isProgressive ? runtime.detail : undefined);
    fetchers.push(files);
    const upload = shown.has(id) ? 'if there is room' : 'later';
    try {
      if (isProgressive && manifest.stages?.length && shown.has(id)) {
        const { openFirstStage } = await import('./stages.ts');
        const staged = await openFirstStage(runtime, files, fetching, loading);
        if (staged) return void arrived.push({ id, manifest, failure: undefined, ...staged });
      }
      const { content, failure } = await files.entry(fetching, local);
      files.end();
      fetching.onProgress(1);
      const loaded =
        models.has(id) && !failure ? await runtime.models.load(name, content, loading, { upload }) : undefined;
      arrived.push({ id, manifest, content, loaded, failure });
    } catch (error) {
      unreadable.abort(withName(name, error));
    }
  };
  const loads: Promise<void>[] = [];
  // Starting thousands at once would hold up the page.
  await inSpans(ids.length, undefined, (index) => loads.push(load(ids[index], index)), 1);
  await Promise.all(loads);
  if (signal.aborted) {
    discardAll(arrived);
    for (const fetcher of fetchers) fetcher.end();
  }
  signal.throwIfAborted();
  return arrived;
}
