import { messageOf } from '../../formats/format-error.ts';
import { delay } from '../../runtime/delay.ts';
import { Reaction } from '../../runtime/reaction.ts';
import { Changes } from '../../runtime/watch.ts';
import { assetIdsIn } from '../../scene/asset-references.ts';
import type { HistoryState } from '../../scene/history.ts';
import { holdsWork } from '../../scene/holds-work.ts';
import { parseDocument } from '../../scene/parse.ts';
import { collectUnused } from '../../storage/collect.ts';
import { verified, type Resolver } from '../../storage/resolve.ts';
import { isBlank, SavedScenes, type SavedScene } from '../../storage/saved-scenes.ts';
import { claimedScenes, claimNewScene, claimScene, recallTab, rememberTab } from '../../storage/scene-claim.ts';
import { onLeavingScene } from '../opening.ts';
import { perWorkbench, type Workbench } from '../workbench.ts';
import { isUnsaved, loadDocument, snapshotOf, type Snapshot } from './document.ts';
import { filesFrom } from '../../runtime/downloads/fetch-file.ts';
import { appUrl } from './address.ts';
import { SceneWriter } from './scene-writer.ts';

/** A moving camera or a drag is saved this often. A finished edit is saved at once. */
const MOTION_SAVE_MS = 300;

/** A tab that stays open deletes expired states this often. */
const COLLECT_MS = 3_600_000;

const NOT_SAVED = 'This scene is not being saved';

const pageAddress = (): string => location.search + location.hash;

function reportFailure(workbench: Workbench, error: unknown): void {
  const full = error instanceof Error && error.name === 'QuotaExceededError';
  const cause = full
    ? "the browser's storage is full. The last save is intact. Under Open, delete recent scenes or earlier states, or save a project file."
    : messageOf(error);
  // Each edit tries again, and must not bring back an alert that was dismissed.
  if (workbench.session.getState().save !== 'failed') workbench.jobs.alert(`${NOT_SAVED}: ${cause}`);
  workbench.session.setState({ save: 'failed' });
}

/** The scene as it stood at one time. */
interface Moment extends Pick<HistoryState, 'scene' | 'past'> {
  readonly snapshot: Promise<Snapshot>;
}

function momentOf(workbench: Workbench, { scene, past }: HistoryState): Moment {
  const snapshot = snapshotOf(workbench, scene);
  // A failure is reported when the moment's turn to be written comes.
  snapshot.catch(() => undefined);
  return { scene, past, snapshot };
}

function dropsAssets(before: HistoryState, now: HistoryState): boolean {
  const kept = assetIdsIn(now.scene);
  return [...assetIdsIn(before.scene)].some((id) => !kept.has(id));
}

/** Writes this tab's scene to the browser's storage as it changes. */
export class Autosave {
  readonly #workbench: Workbench;
  readonly saved: SavedScenes;
  /** Holds the claim to the scene that this tab writes. */
  #scene: SceneWriter | undefined;
  /** Of the saved scene that is being opened. */
  #nextScene: SceneWriter | undefined;
  /** The scene that the latest save began with. */
  #taken: HistoryState['scene'] | undefined;
  /** Scenes that lost an asset before their turn to be saved came, the oldest first. */
  #overtaken: Moment[] = [];
  /** Files that were read from the browser's storage. */
  readonly #copies = new WeakSet<Blob>();
  /** The claim is already that of the scene being opened, while the page may still hold the one before. */
  #isSwitching = false;
  /** The hashes in the last save. Nothing before the first. */
  #hashes: string | undefined;
  /** Each of these leads to a save: the first at once, and the second after a pause. */
  readonly #edits = new Changes();
  readonly #motion = new Changes();
  readonly #writing: Reaction;

  constructor(workbench: Workbench, saved: SavedScenes) {
    this.#workbench = workbench;
    this.saved = saved;
    this.#writing = new Reaction(workbench.jobs, {
      sources: [this.#edits],
      lazy: true,
      run: () => this.#write().catch((error) => reportFailure(workbench, error)),
    });
    new Reaction(workbench.jobs, {
      sources: [this.#motion],
      lazy: true,
      pace: () => delay(MOTION_SAVE_MS),
      // After a failure only edits try again: a large file must not be written over and over as the camera moves.
      run: () => (workbench.session.getState().save !== 'failed' ? this.saveSoon() : undefined),
    });
    onLeavingScene(workbench, (check) => this.#leave(check));
  }

  /** Returns whether a scene came back. One that fails to is left as it is, and later work goes to a new one. */
  async restore(addressOpensScene: boolean): Promise<boolean> {
    const scene = await this.#sceneToRestore(addressOpensScene);
    if (!scene) return false;
    return (await this.#workbench.jobs.alertOnFailure(this.open(scene).then(() => true))) ?? false;
  }

  /** Call it within `whileOpening`. There is no undoing it, which would save the earlier scene over this one. */
  async open({ id, savedAt, document }: SavedScene): Promise<void> {
    await this.flush();
    const stored = { document: parseDocument(document), savedAt };
    // A tab that gets no claim, such as a duplicated one, carries on in a copy.
    const claim = await claimScene(id);
    this.#nextScene = claim && new SceneWriter(this.saved, claim, stored);
    try {
      await loadDocument(this.#workbench, 'Restoring the scene', stored.document, this.#resolver, {
        undoable: false,
        local: this.#savedCopy,
      });
    } finally {
      this.#nextScene?.claim.release();
      this.#nextScene = undefined;
      this.#isSwitching = false;
      this.saveSoon();
    }
  }

  /** Call it within `whileOpening`. The scene stays the same saved scene, and its present state is kept. */
  goBack(document: unknown): Promise<void> {
    const leave = async (check?: () => void): Promise<void> => {
      await this.flush();
      check?.();
      this.#scene?.pinPresent();
    };
    return loadDocument(this.#workbench, 'Going back', document, this.#resolver, {
      step: 'Go back to an earlier state',
      local: this.#savedCopy,
      leave,
    });
  }

  async deleteStates(): Promise<void> {
    await this.flush();
    await this.#scene?.deleteStates();
    await collectUnused(this.saved);
    this.saveSoon();
  }

  get sceneId(): string | undefined {
    return this.#scene?.claim.id;
  }

  saveSoon(): void {
    this.#edits.announce();
  }

  follow(): void {
    this.#workbench.history.subscribe((now, before) => {
      const isNewStep = now.past.at(-1) !== before.past.at(-1);
      const isOvertaken = isNewStep && before.scene !== this.#taken && !this.#isSwitching;
      if (isOvertaken && !isUnsaved(this.#workbench) && dropsAssets(before, now))
        this.#overtaken.push(momentOf(this.#workbench, before));
      const added = now.scene.nodes.length !== before.scene.nodes.length;
      if (now.gesture === undefined || added) this.saveSoon();
      else this.#motion.announce();
    });
    this.#workbench.session.subscribe((now, before) => {
      if (now.camera !== before.camera || now.timeline !== before.timeline) this.#motion.announce();
    });
    document.addEventListener('visibilitychange', () => document.hidden && this.saveSoon());
    this.saveSoon();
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

  /** A file that was missing when the scene was saved may be there by now. */
  readonly #savedCopy = async (sha256: string): Promise<Blob | undefined> => {
    const copy = await this.saved.blob(sha256);
    if (copy) this.#copies.add(copy);
    return copy;
  };

  readonly #resolver: Resolver = async (file, options) =>
    (await this.#savedCopy(file.sha256)) ?? verified(filesFrom(appUrl()), this.#workbench.files)(file, options);

  /** Resolves when the scene is saved, or has failed to be. */
  async flush(): Promise<void> {
    this.saveSoon();
    await this.#writing.caughtUp();
  }

  /** What follows is saved as another scene, so this one stays as it is. */
  async #leave(check?: () => void): Promise<void> {
    await this.flush();
    check?.();
    this.#isSwitching = this.#nextScene !== undefined;
    const left = this.#scene;
    this.#scene = this.#nextScene ?? (left && (await this.#newScene()));
    this.#nextScene = this.#hashes = undefined;
    left?.claim.release();
  }

  async #newScene(): Promise<SceneWriter> {
    return new SceneWriter(this.saved, await claimNewScene());
  }

  async #write(): Promise<void> {
    if (this.#isSwitching || (!this.#scene && !holdsWork(this.#workbench.scene) && this.#overtaken.length === 0))
      return;
    if (this.#workbench.session.getState().save !== 'failed') this.#workbench.session.setState({ save: 'saving' });
    // The scene and its claim are taken together, since another scene may open while the files are hashed.
    const [overtaken, present] = [
      this.#overtaken.splice(0),
      momentOf(this.#workbench, this.#workbench.history.getState()),
    ];
    this.#taken = present.scene;
    const writer = (this.#scene ??= await this.#newScene());
    // The page shows the edit first. A hidden tab's timers are slow, and it may be about to close.
    if (!document.hidden) await delay(0);
    const write = async ({ scene, past, snapshot }: Moment): Promise<void> =>
      writer.write(await snapshot, scene, past.at(-1));
    // One that cannot be saved, such as a file that fills the disk, must not keep the present from being saved.
    for (const moment of overtaken) await write(moment).catch(() => undefined);
    await write(present);
    rememberTab({ scene: writer.claim.id, address: pageAddress() });

    const { blobs: files } = await present.snapshot;
    const hashes = [...files.keys()].toSorted().join();
    if (hashes !== this.#hashes) await this.#settleFiles(files);
    this.#hashes = hashes;
    this.#workbench.jobs.dismissAlerts(({ message }) => message.startsWith(NOT_SAVED));
    this.#workbench.session.setState({ save: 'saved' });
  }

  async #settleFiles(files: Snapshot['blobs']): Promise<void> {
    const copies = await this.saved.blobs(
      [...files].flatMap(([sha256, blob]) => (this.#copies.has(blob) ? [] : sha256)),
    );
    for (const copy of copies.values()) this.#copies.add(copy);
    this.#workbench.files.preferCopies(copies);
    // If the browser agrees, it no longer clears this site when it is short of space.
    void navigator.storage.persist();
    await collectUnused(this.saved);
  }
}

const autosaveOf = perWorkbench((): { running?: Autosave } => ({}));

export function currentAutosave(workbench: Workbench): Autosave {
  const { running } = autosaveOf(workbench);
  if (!running) throw new Error('This page keeps no scenes in the browser.');
  return running;
}

/**
 * Brings back this tab's scene, or in a new tab the latest that no other tab has open, and saves from then on. Where the
 * address names something to open, only a reload of that same address restores. Returns whether a scene came back.
 */
export async function startAutosave(workbench: Workbench, addressOpensScene: boolean): Promise<boolean> {
  addEventListener('beforeunload', (event) => {
    // The first save of a large file takes seconds.
    if (isUnsaved(workbench) || workbench.session.getState().save === 'saving') event.preventDefault();
  });
  try {
    const autosave = (autosaveOf(workbench).running = new Autosave(workbench, await SavedScenes.open()));
    const restored = await autosave.restore(addressOpensScene);
    autosave.follow();
    // What cannot be deleted now is deleted the next time.
    const collect = (): void => void workbench.jobs.track(collectUnused(autosave.saved)).catch(() => undefined);
    if (!restored) collect();
    setInterval(collect, COLLECT_MS);
    return restored;
  } catch (error) {
    const newer = error instanceof Error && error.name === 'VersionError';
    reportFailure(
      workbench,
      newer ? new Error("a newer Tessera has taken over the browser's storage. Update to use it.") : error,
    );
    return false;
  }
}
