import { messageOf } from '../../formats/format-error.ts';
import { baseName } from '../../formats/source.ts';
import {
  DEFAULT_POSE,
  DOCUMENT_VERSION,
  poseSchema,
  type AssetId,
  type Manifest,
  type Scene,
  type SceneDocument,
} from '../../scene/document.ts';
import { assetIdsIn, withAssetIds } from '../../scene/asset-references.ts';
import { holdsWork } from '../../scene/holds-work.ts';
import { showAlert } from '../../scene/notices.ts';
import { parseDocument } from '../../scene/parse.ts';
import { roughBounds } from '../../scene/rough-bounds.ts';
import { currentScene, edit, resetScene, sceneStore } from '../../scene/scene-store.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { withoutHidden } from '../../scene/without-hidden.ts';
import { addHashedAsset, assetFiles, assetManifest, HEAL_ADVICE, type AssetFile } from '../../storage/assets.ts';
import { resolveFiles, verified, type Resolver } from '../../storage/resolve.ts';
import { adoptAll, discard, loadAsset, type LoadedAsset } from '../assets.ts';
import { ownCamera } from '../fit/store.ts';
import { trackWork } from '../idle.ts';
import { naming, runJob, splitJob, type JobContext } from '../jobs.ts';
import { withFormerAxes } from '../splats/former-axes.ts';
import { publishMissing } from './missing-files.ts';

interface Arrived {
  readonly id: AssetId;
  readonly manifest: Manifest;
  readonly files: readonly AssetFile[];
  /** Absent for an asset that is no node's model, such as a panorama or a mask: its user reads it. */
  readonly loaded: LoadedAsset | undefined;
  /** Why some of its files are missing. */
  readonly failure: unknown;
}

export interface Snapshot {
  readonly document: SceneDocument;
  /** Its files by hash, but for those that are missing. */
  readonly blobs: ReadonlyMap<string, Blob>;
}

/** Calls `check`, which may refuse, once the scene is saved or has failed to be. */
type LeaveListener = (check?: () => void) => Promise<void>;

interface LoadOptions {
  readonly undoable?: boolean;
  /** The name of the undo step. */
  readonly step?: string;
  /** Awaited just before the scene is replaced. By default, what follows is saved as another scene. */
  readonly leave?: LeaveListener;
}

let opening: Promise<unknown> = Promise.resolve();
const beforeReplacing = new Set<LeaveListener>();

/** The scene and the camera as they are at the call. Resolves when the files are hashed. */
export const currentSnapshot = (): Promise<Snapshot> => snapshotOf(currentScene());

/** The same for a scene that undo could bring back. */
export async function snapshotOf(scene: Scene): Promise<Snapshot> {
  // Controls set the camera unchecked, and a pose out of range must not make the whole document unreadable.
  const camera = poseSchema.safeParse(ownCamera()).data ?? DEFAULT_POSE;
  const { timeline } = sessionStore.getState();
  const blobs = new Map<string, Blob>();
  const describe = async (id: AssetId): Promise<[AssetId, Manifest]> => {
    const [files, info] = [assetFiles(id), sessionStore.getState().assets[id]];
    const manifest = await assetManifest(id);
    for (const { path, blob } of files) blobs.set(manifest.files[path], blob);
    const bounds = info && roughBounds(info.bounds);
    return [id, { ...manifest, ...(bounds && { bounds }) }];
  };
  const assets = Object.fromEntries(await Promise.all([...assetIdsIn(scene)].map(describe)));
  return { document: { version: DOCUMENT_VERSION, assets, ...scene, camera, ...(timeline && { timeline }) }, blobs };
}

export const currentDocument = async (): Promise<SceneDocument> => (await currentSnapshot()).document;

/** Resolves when no document is on its way in. */
export const documentOpened = (): Promise<unknown> => opening;

/** Runs `work`, which replaces the scene, after any earlier such work. Imports wait for it. */
export function whileOpening<Result>(work: () => Promise<Result>): Promise<Result> {
  const result = opening.then(work);
  opening = result.catch(() => undefined);
  return result;
}

/** `listener` is awaited whenever the scene is about to give way to another. */
export function onLeavingScene(listener: LeaveListener): void {
  beforeReplacing.add(listener);
}

export async function leaveScene(check?: () => void): Promise<void> {
  for (const listener of beforeReplacing) await listener(check);
}

export const isUnsaved = (): boolean => sessionStore.getState().save === 'failed' && holdsWork(currentScene());

function refuseIfUnsaved(): void {
  if (!isUnsaved()) return;
  throw new Error('This scene is not saved, and would be lost. Save it as a project file and start a new scene first.');
}

function discardAll(arrived: readonly Arrived[]): void {
  for (const { loaded } of arrived) if (loaded) discard(loaded);
}

/**
 * Replaces the scene with an untrusted document, as a job. Every file is checked against its hash, and one that cannot
 * be had leaves a placeholder. On a failure the scene stays as it was; otherwise the old one stays saved, and is one undo
 * away. A scene that could not be saved is never replaced.
 */
export function openDocument(document: unknown, resolver: Resolver): Promise<void> {
  return trackWork(whileOpening(() => loadDocument('Opening the scene', document, verified(resolver))));
}

/** As `openDocument`, from a resolver that is trusted. Call it within `whileOpening`. */
export function loadDocument(
  label: string,
  json: unknown,
  resolver: Resolver,
  { undoable = true, step = 'Open a scene', leave = leaveScene }: LoadOptions = {},
): Promise<void> {
  return runJob(label, async (context) => {
    const { viewOnly } = sessionStore.getState();
    const document = viewOnly ? withoutHidden(parseDocument(json)) : parseDocument(json);
    refuseIfUnsaved();
    const arrived = await loadAssets(document, resolver, context);
    await leave(refuseIfUnsaved).catch((error: unknown) => {
      discardAll(arrived);
      throw error;
    });
    // The view-only page takes no drops.
    const advice = viewOnly ? '' : ` ${HEAL_ADVICE}`;
    const [ids, models] = [new Map<AssetId, AssetId>(), new Map<AssetId, LoadedAsset>()];
    for (const { id, manifest, files, loaded, failure } of arrived) {
      if (failure) showAlert(`${messageOf(failure).replace(/\.$/, '')}.${advice}`);
      const given = addHashedAsset(id, manifest, files);
      ids.set(id, given);
      if (loaded) models.set(given, loaded);
    }
    adoptAll(models);
    publishMissing();
    const migrated = withFormerAxes(document, (asset) => models.get(ids.get(asset) ?? asset)?.model);
    const { version: _version, assets: _assets, camera, timeline, ...rest } = migrated;
    const opened = withAssetIds(rest, ids);
    const { scene, past, future } = sceneStore.getState();
    if (!undoable || (!holdsWork(scene) && past.length + future.length === 0)) resetScene(opened);
    else edit(step, () => opened);
    sessionStore.setState({ camera, timeline, playing: false, chosen: [], selection: [], offers: [] });
  });
}

/** The first file that cannot be read stops the others. */
async function loadAssets(document: SceneDocument, resolver: Resolver, context: JobContext): Promise<Arrived[]> {
  const unreadable = new AbortController();
  const signal = AbortSignal.any([context.signal, unreadable.signal]);
  const ids = [...assetIdsIn(document)];
  const models = new Set(document.nodes.map((node) => node.asset));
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
        models.has(id) && !failure ? await loadAsset(name, { entry: manifest.entry, files }, loading) : undefined;
      arrived.push({ id, manifest, files, loaded, failure });
    } catch (error) {
      unreadable.abort(naming(name, error));
    }
  };
  await Promise.all(ids.map(load));
  if (signal.aborted) discardAll(arrived);
  signal.throwIfAborted();
  return arrived;
}
