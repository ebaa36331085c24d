import { messageOf } from '../formats/format-error.ts';
import { dismissNotice, showAlert } from '../scene/notices.ts';
import { currentScene, sceneStore } from '../scene/scene-store.ts';
import { sessionStore } from '../scene/session-store.ts';
import { assetContent, preferCopies } from '../storage/assets.ts';
import type { Resolver } from '../storage/resolve.ts';
import { SavedScenes, type SavedScene } from '../storage/saved-scenes.ts';
import {
  claimedScenes,
  claimNewScene,
  claimScene,
  recallTab,
  rememberTab,
  type SceneClaim,
} from '../storage/scene-claim.ts';
import { currentDocument, loadDocument, onLeavingScene } from './document.ts';
import { Follower } from './follower.ts';
import { delay } from './idle.ts';
import { alertOnFailure } from './jobs.ts';

/** A moving camera or a drag is saved this often. A finished edit is saved at once. */
const MOTION_SAVE_MS = 300;

const NOT_SAVED = 'This scene is not being saved';

const pageAddress = (): string => location.search + location.hash;

function reportFailure(error: unknown): void {
  const full = error instanceof Error && error.name === 'QuotaExceededError';
  const cause = full
    ? "the browser's storage is full. The last save is intact. Free some disk space, or delete a large object."
    : messageOf(error);
  // Each edit tries again, and must not bring back an alert that was dismissed.
  if (sessionStore.getState().save !== 'failed') showAlert(`${NOT_SAVED}: ${cause}`);
  sessionStore.setState({ save: 'failed' });
}

/** Writes this tab's scene to the browser's storage as it changes. */
class Autosave {
  readonly #saved: SavedScenes;
  #claim: SceneClaim | undefined;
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
    this.#saved = saved;
  }

  /** Returns whether a scene came back. One that fails to is left as it is, and later work goes to a new one. */
  async restore(addressOpensScene: boolean): Promise<boolean> {
    const scene = await this.#sceneToRestore(addressOpensScene);
    if (!scene) return false;
    // A duplicated tab gets no claim, and so carries on in a copy.
    const claim = await claimScene(scene.id);
    const resolver: Resolver = async ({ sha256, path }) => {
      const blob = await this.#saved.blob(sha256);
      if (!blob) throw new Error(`${path}: it is no longer in the browser's storage`);
      return blob;
    };
    const restored = await alertOnFailure(
      loadDocument('Restoring the scene', scene.document, resolver).then(() => true),
    );
    if (restored) this.#claim = claim;
    else claim?.release();
    return restored ?? false;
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
    onLeavingScene(() => this.#leave());
    this.#writer.request();
  }

  async #sceneToRestore(addressOpensScene: boolean): Promise<SavedScene | undefined> {
    const scenes = await this.#saved.list();
    const tab = recallTab();
    const own = scenes.find(({ id }) => id === tab.scene);
    if (addressOpensScene) return tab.address === pageAddress() && own?.blobs.length ? own : undefined;
    if (tab.scene !== undefined) return own;
    const open = await claimedScenes();
    return scenes.find(({ id }) => !open.has(id));
  }

  /** What follows is saved as another scene, so this one stays as it is. */
  async #leave(): Promise<void> {
    this.#writer.request();
    await this.#writer.caughtUp();
    const left = this.#claim;
    if (!left) return;
    this.#claim = await claimNewScene();
    this.#hashes = undefined;
    left.release();
  }

  async #write(): Promise<void> {
    if (!this.#claim && currentScene().nodes.length === 0) return;
    if (sessionStore.getState().save !== 'failed') sessionStore.setState({ save: 'saving' });
    const contents = new Map(currentScene().nodes.map(({ asset }) => [asset, assetContent(asset)]));
    const document = await currentDocument();
    const files = new Map<string, Blob>();
    for (const [id, content] of contents) {
      for (const { path, blob } of content.files) files.set(document.assets[id].files[path], blob);
    }
    this.#claim ??= await claimNewScene();
    await this.#saved.save(this.#claim.id, document, files);
    rememberTab({ scene: this.#claim.id, address: pageAddress() });

    const hashes = [...files.keys()].join();
    if (hashes !== this.#hashes) await this.#settleFiles([...files.keys()]);
    this.#hashes = hashes;
    for (const { id, message } of sessionStore.getState().alerts) if (message.startsWith(NOT_SAVED)) dismissNotice(id);
    sessionStore.setState({ save: 'saved' });
  }

  async #settleFiles(hashes: readonly string[]): Promise<void> {
    const copies = new Map<string, Blob>();
    for (const sha256 of hashes) {
      const copy = await this.#saved.blob(sha256);
      if (copy) copies.set(sha256, copy);
    }
    preferCopies(copies);
    await this.#saved.collect(await claimedScenes());
  }
}

/**
 * Brings back this tab's scene, or in a new tab the latest that no other tab has open, and saves from then on. Where the
 * address names something to open, only a reload of that same address restores. Returns whether a scene came back.
 */
export async function startAutosave(addressOpensScene: boolean): Promise<boolean> {
  try {
    const autosave = new Autosave(await SavedScenes.open());
    const restored = await autosave.restore(addressOpensScene);
    autosave.follow();
    return restored;
  } catch (error) {
    const newer = error instanceof Error && error.name === 'VersionError';
    reportFailure(newer ? new Error("a newer Tessera has taken over the browser's storage. Update to use it.") : error);
    return false;
  }
}
