import { messageOf } from '../../formats/format-error.ts';
import { holdsWork } from '../../scene/holds-work.ts';
import { dismissNotice, showAlert } from '../../scene/notices.ts';
import { currentScene, sceneStore } from '../../scene/scene-store.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { preferCopies } from '../../storage/assets.ts';
import { verified, type Resolver } from '../../storage/resolve.ts';
import { isBlank, SavedScenes, type SavedScene } from '../../storage/saved-scenes.ts';
import {
  claimedScenes,
  claimNewScene,
  claimScene,
  recallTab,
  rememberTab,
  type SceneClaim,
} from '../../storage/scene-claim.ts';
import { currentSnapshot, isUnsaved, loadDocument, onLeavingScene } from './document.ts';
import { fetchFile } from './fetch-file.ts';
import { Follower } from '../follower.ts';
import { delay } from '../idle.ts';
import { alertOnFailure } from '../jobs.ts';

/** A moving camera or a drag is saved this often. A finished edit is saved at once. */
const MOTION_SAVE_MS = 300;

const NOT_SAVED = 'This scene is not being saved';

const pageAddress = (): string => location.search + location.hash;

function reportFailure(error: unknown): void {
  const full = error instanceof Error && error.name === 'QuotaExceededError';
  const cause = full
    ? "the browser's storage is full. The last save is intact. Delete old scenes under Open, Recent scenes, or save a project file."
    : messageOf(error);
  // Each edit tries again, and must not bring back an alert that was dismissed.
  if (sessionStore.getState().save !== 'failed') showAlert(`${NOT_SAVED}: ${cause}`);
  sessionStore.setState({ save: 'failed' });
}

/** Writes this tab's scene to the browser's storage as it changes. */
export class Autosave {
  readonly saved: SavedScenes;
  #claim: SceneClaim | undefined;
  /** Of the saved scene that is being opened. */
  #nextClaim: SceneClaim | undefined;
  /** The claim is already that of the scene being opened, while the page may still hold the one before. */
  #isSwitching = false;
  /** The hashes in the last save. Nothing before the first. */
  #hashes: string | undefined;
  readonly #writer = new Follower(() => this.#write().catch(reportFailure));
  readonly #motion = new Follower(
    async () => {
      // After a failure only edits try again: a large file must not be written over and over as the camera moves.
      if (sessionStore.getState().save !== 'failed') this.#writer.request();
    },
    () => delay(MOTION_SAVE_MS),
  );

  constructor(saved: SavedScenes) {
    this.saved = saved;
    onLeavingScene((check) => this.#leave(check));
  }

  /** Returns whether a scene came back. One that fails to is left as it is, and later work goes to a new one. */
  async restore(addressOpensScene: boolean): Promise<boolean> {
    const scene = await this.#sceneToRestore(addressOpensScene);
    if (!scene) return false;
    return (await alertOnFailure(this.open(scene).then(() => true))) ?? false;
  }

  /** Call it within `whileOpening`. There is no undoing it, which would save the earlier scene over this one. */
  async open({ id, document }: SavedScene): Promise<void> {
    await this.#flush();
    // A file that was missing when the scene was saved may be there by now.
    const resolver: Resolver = async (file, options) =>
      (await this.saved.blob(file.sha256)) ?? verified(fetchFile)(file, options);
    // A tab that gets no claim, such as a duplicated one, carries on in a copy.
    this.#nextClaim = await claimScene(id);
    try {
      await loadDocument('Restoring the scene', document, resolver, { undoable: false });
    } finally {
      this.#nextClaim?.release();
      this.#nextClaim = undefined;
      this.#isSwitching = false;
      this.#writer.request();
    }
  }

  get sceneId(): string | undefined {
    return this.#claim?.id;
  }

  saveSoon(): void {
    this.#writer.request();
  }

  follow(): void {
    sceneStore.subscribe((now, before) => {
      const added = now.scene.nodes.length !== before.scene.nodes.length;
      if (now.gesture === undefined || added) this.#writer.request();
      else this.#motion.request();
    });
    sessionStore.subscribe((now, before) => {
      if (now.camera !== before.camera || now.timeline !== before.timeline) this.#motion.request();
    });
    document.addEventListener('visibilitychange', () => document.hidden && this.#writer.request());
    this.#writer.request();
  }

  async #sceneToRestore(addressOpensScene: boolean): Promise<SavedScene | undefined> {
    const scenes = await this.saved.list();
    const tab = recallTab();
    const own = scenes.find(({ id }) => id === tab.scene);
    if (addressOpensScene) return tab.address === pageAddress() && own && !isBlank(own) ? own : undefined;
    if (tab.scene !== undefined) return own;
    const open = await claimedScenes();
    return scenes.find(({ id }) => !open.has(id));
  }

  async #flush(): Promise<void> {
    this.#writer.request();
    await this.#writer.caughtUp();
  }

  /** What follows is saved as another scene, so this one stays as it is. */
  async #leave(check?: () => void): Promise<void> {
    await this.#flush();
    check?.();
    this.#isSwitching = this.#nextClaim !== undefined;
    const left = this.#claim;
    this.#claim = this.#nextClaim ?? (left && (await claimNewScene()));
    this.#nextClaim = this.#hashes = undefined;
    left?.release();
  }

  async #write(): Promise<void> {
    if (this.#isSwitching || (!this.#claim && !holdsWork(currentScene()))) return;
    if (sessionStore.getState().save !== 'failed') sessionStore.setState({ save: 'saving' });
    // The scene and its claim are taken together, since another scene may open while the files are hashed.
    const claim = (this.#claim ??= await claimNewScene());
    const { document, blobs: files } = await currentSnapshot();
    await this.saved.save(claim.id, document, files);
    rememberTab({ scene: claim.id, address: pageAddress() });

    const hashes = [...files.keys()].toSorted().join();
    if (hashes !== this.#hashes) await this.#settleFiles([...files.keys()]);
    this.#hashes = hashes;
    for (const { id, message } of sessionStore.getState().alerts) if (message.startsWith(NOT_SAVED)) dismissNotice(id);
    sessionStore.setState({ save: 'saved' });
  }

  async #settleFiles(hashes: readonly string[]): Promise<void> {
    const copies = new Map<string, Blob>();
    for (const sha256 of hashes) {
      const copy = await this.saved.blob(sha256);
      if (copy) copies.set(sha256, copy);
    }
    preferCopies(copies);
    // If the browser agrees, it no longer clears this site when it is short of space.
    void navigator.storage.persist();
    await this.saved.collect(await claimedScenes());
  }
}

let running: Autosave | undefined;

export function currentAutosave(): Autosave {
  if (!running) throw new Error('This page keeps no scenes in the browser.');
  return running;
}

/**
 * Brings back this tab's scene, or in a new tab the latest that no other tab has open, and saves from then on. Where the
 * address names something to open, only a reload of that same address restores. Returns whether a scene came back.
 */
export async function startAutosave(addressOpensScene: boolean): Promise<boolean> {
  addEventListener('beforeunload', (event) => {
    // The first save of a large file takes seconds.
    if (isUnsaved() || sessionStore.getState().save === 'saving') event.preventDefault();
  });
  try {
    const autosave = (running = new Autosave(await SavedScenes.open()));
    const restored = await autosave.restore(addressOpensScene);
    autosave.follow();
    return restored;
  } catch (error) {
    const newer = error instanceof Error && error.name === 'VersionError';
    reportFailure(newer ? new Error("a newer Tessera has taken over the browser's storage. Update to use it.") : error);
    return false;
  }
}
