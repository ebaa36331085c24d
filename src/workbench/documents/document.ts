import { messageOf } from '../../formats/format-error.ts';
import { readDocument, type ReadOptions } from '../../runtime/open-document.ts';
import { assetIdsIn } from '../../scene/asset-references.ts';
import {
  DEFAULT_POSE,
  DOCUMENT_VERSION,
  poseSchema,
  type AssetId,
  type Manifest,
  type Scene,
  type SceneDocument,
} from '../../scene/document.ts';
import { holdsWork } from '../../scene/holds-work.ts';
import { parseDocument } from '../../scene/parse.ts';
import { roughBounds } from '../../scene/rough-bounds.ts';
import { HEAL_ADVICE } from '../../storage/assets.ts';
import { verified, type Resolver } from '../../storage/resolve.ts';
import { leaveScene, whileOpening, type LeaveListener } from '../opening.ts';
import { ownCamera } from '../view/camera.ts';
import type { Workbench } from '../workbench.ts';

export interface Snapshot {
  readonly document: SceneDocument;
  /** Its files by hash, but for those that are missing. */
  readonly blobs: ReadonlyMap<string, Blob>;
}

interface LoadOptions extends Pick<ReadOptions, 'local'> {
  readonly undoable?: boolean;
  /** The name of the undo step. */
  readonly step?: string;
  /** Awaited just before the scene is replaced. By default, what follows is saved as another scene. */
  readonly leave?: LeaveListener;
}

/** The scene and the camera as they are at the call. Resolves when the files are hashed. */
export const currentSnapshot = (workbench: Workbench): Promise<Snapshot> => snapshotOf(workbench, workbench.scene);

/** The same for a scene that undo could bring back. */
export async function snapshotOf(workbench: Workbench, scene: Scene): Promise<Snapshot> {
  // Controls set the camera unchecked, and a pose out of range must not make the whole document unreadable.
  const camera = poseSchema.safeParse(ownCamera(workbench)).data ?? DEFAULT_POSE;
  const { timeline } = workbench.session.getState();
  const blobs = new Map<string, Blob>();
  const describe = async (id: AssetId): Promise<[AssetId, Manifest]> => {
    const [files, info] = [workbench.files.present(id), workbench.session.getState().assets[id]];
    const manifest = await workbench.files.manifest(id);
    for (const { path, blob } of files) blobs.set(manifest.files[path], blob);
    const bounds = info && roughBounds(info.bounds);
    return [id, { ...manifest, ...(bounds && { bounds }) }];
  };
  const assets = Object.fromEntries(await Promise.all([...assetIdsIn(scene)].map(describe)));
  return { document: { version: DOCUMENT_VERSION, assets, ...scene, camera, ...(timeline && { timeline }) }, blobs };
}

export const currentDocument = async (workbench: Workbench): Promise<SceneDocument> =>
  (await currentSnapshot(workbench)).document;

export const isUnsaved = (workbench: Workbench): boolean =>
  workbench.session.getState().save === 'failed' && holdsWork(workbench.scene);

function refuseIfUnsaved(workbench: Workbench): void {
  if (!isUnsaved(workbench)) return;
  throw new Error('This scene is not saved, and would be lost. Save it as a project file and start a new scene first.');
}

/**
 * Replaces the scene with an untrusted document, as a job. Every file is checked against its hash, and one that cannot
 * be had leaves a placeholder. On a failure the scene stays as it was; otherwise the old one stays saved, and is one undo
 * away. A scene that could not be saved is never replaced.
 */
export function openDocument(workbench: Workbench, document: unknown, resolver: Resolver): Promise<void> {
  return workbench.jobs.track(
    whileOpening(workbench, () =>
      loadDocument(workbench, 'Opening the scene', document, verified(resolver, workbench.files)),
    ),
  );
}

/** As `openDocument`, from a resolver that is trusted. Call it within `whileOpening`. */
export function loadDocument(
  workbench: Workbench,
  label: string,
  json: unknown,
  resolver: Resolver,
  { undoable = true, step = 'Open a scene', leave = (check) => leaveScene(workbench, check), local }: LoadOptions = {},
): Promise<void> {
  return workbench.jobs.run(label, async (context) => {
    const document = parseDocument(json);
    refuseIfUnsaved(workbench);
    const read = await readDocument(workbench.runtime, document, resolver, context, { local });
    await leave(() => refuseIfUnsaved(workbench)).catch((error: unknown) => {
      read.discard();
      throw error;
    });
    for (const failure of read.failures)
      workbench.jobs.alert(`${messageOf(failure).replace(/\.$/, '')}. ${HEAL_ADVICE}`);
    const [opened, { camera, timeline }] = [read.adopt(), document];
    const { scene, past, future } = workbench.history.getState();
    if (!undoable || (!holdsWork(scene) && past.length + future.length === 0)) workbench.history.reset(opened);
    else workbench.history.edit(step, () => opened);
    workbench.session.setState({
      camera,
      timeline,
      playing: false,
      selection: [],
      selectedNodes: [],
      selectedParts: undefined,
      offers: [],
    });
  });
}
