import { messageOf } from '../formats/format-error.ts';
import { baseName } from '../formats/source.ts';
import type { JobContext } from '../geometry/work/control.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';
import { assetIdsIn, withAssetIds } from '../scene/asset-references.ts';
import type { AssetId, Manifest, Scene, SceneDocument } from '../scene/document.ts';
import { parseDocument } from '../scene/parse.ts';
import { resolveFiles, verified, type Resolver } from '../storage/resolve.ts';
import { splitJob, withName } from './jobs.ts';
import { discard, type LoadedAsset } from './models.ts';
import type { SceneRuntime } from './scene-runtime.ts';
import { withFormerAxes } from './splats/former-axes.ts';

interface Arrived {
  readonly id: AssetId;
  readonly manifest: Manifest;
  readonly files: readonly SourceFile[];
  /** Absent for an asset that is no node's model, such as a panorama or a mask: its user reads it. */
  readonly loaded: LoadedAsset | undefined;
  /** Why some of its files are missing. */
  readonly failure: unknown;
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
): Promise<ReadDocument> {
  const arrived = await loadAssets(runtime, document, resolver, context);
  const adoptArrived = (): Scene => {
    const [ids, models] = [new Map<AssetId, AssetId>(), new Map<AssetId, LoadedAsset>()];
    for (const { id, manifest, files, loaded } of arrived) {
      const given = runtime.files.addHashed(id, manifest, files);
      ids.set(id, given);
      if (loaded) models.set(given, loaded);
    }
    runtime.models.adoptAll(models);
    runtime.models.publishMissing();
    const migrated = withFormerAxes(document, (asset) => models.get(ids.get(asset) ?? asset)?.model);
    const { version: _version, assets: _assets, camera: _camera, timeline: _timeline, ...scene } = migrated;
    return withAssetIds(scene, ids);
  };
  return {
    failures: arrived.flatMap(({ failure }) => failure ?? []),
    adopt: adoptArrived,
    discard: () => discardAll(arrived),
  };
}

/** Makes an untrusted document the runtime's scene, with no history. Every file is checked against its hash. */
export function showDocument(runtime: SceneRuntime, json: unknown, resolver: Resolver): Promise<void> {
  return runtime.jobs.run('Opening the scene', async (context) => {
    const document = parseDocument(json);
    const read = await readDocument(runtime, document, verified(resolver, runtime.files), context);
    for (const failure of read.failures) runtime.jobs.alert(messageOf(failure));
    runtime.history.reset(read.adopt());
    runtime.session.setState({ camera: document.camera, timeline: document.timeline });
  });
}

/** The first file that cannot be read stops the others. */
async function loadAssets(
  runtime: SceneRuntime,
  document: SceneDocument,
  resolver: Resolver,
  context: JobContext,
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
  const arrived: Arrived[] = [];
  const load = async (id: AssetId, index: number): Promise<void> => {
    const manifest = document.assets[id];
    const name = baseName(manifest.entry);
    const [fetching, loading] = splitJob(steps[index], [1, 1]);
    try {
      const { files, failure } = await resolveFiles(manifest, resolver, fetching);
      fetching.onProgress(1);
      const loaded =
        models.has(id) && !failure
          ? await runtime.models.load(name, { entry: manifest.entry, files, options: manifest.options }, loading, {
              upload: shown.has(id) ? 'if there is room' : 'later',
            })
          : undefined;
      arrived.push({ id, manifest, files, loaded, failure });
    } catch (error) {
      unreadable.abort(withName(name, error));
    }
  };
  await Promise.all(ids.map(load));
  if (signal.aborted) discardAll(arrived);
  signal.throwIfAborted();
  return arrived;
}
