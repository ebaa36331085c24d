import type { SceneDocument } from '../../scene/document.ts';
import type { SharedLink } from '../../storage/links/create-link.ts';
import { currentDocument } from '../documents/document.ts';
import { deleteEarlierStates, earlierStates, goBackTo, type EarlierState } from '../documents/earlier-states.ts';
import { trackWork } from '../idle.ts';
import { newScene } from '../documents/new-scene.ts';
import { deleteRecentScene, openRecentScene, recentScenes, type RecentScene } from '../documents/recent-scenes.ts';
import type { ShareOptions } from '../documents/share.ts';

export interface DocumentsApi {
  newScene(): Promise<void>;
  document(): Promise<SceneDocument>;
  /** Uploads local files to the share store, and makes a link to the scene. */
  share(options?: ShareOptions): Promise<SharedLink>;
  /** Closes a link that was made in this browser. */
  withdraw(link: string): Promise<void>;
  /** The scene and its files as one .tessera file, which `open` takes. */
  saveProject(): Promise<File>;
  /** A zip of a static site that shows the scene. */
  saveSite(): Promise<File>;
  recentScenes(): Promise<RecentScene[]>;
  openRecentScene(id: string): Promise<void>;
  deleteRecentScene(id: string): Promise<void>;
  /** What the open scene was in the last 30 days, the latest first. */
  earlierStates(): Promise<EarlierState[]>;
  /** Puts the scene back as it was, in one undo step. The present becomes an earlier state itself. */
  goBackTo(state: string): Promise<void>;
  /** Deletes all of them for good, with the files that only they name. */
  deleteEarlierStates(): Promise<void>;
}

export const documentsApi: DocumentsApi = {
  newScene,
  document: async () => structuredClone(await currentDocument()),
  share: (options) => trackWork(import('../documents/share.ts').then(({ shareScene }) => shareScene(options))),
  withdraw: (link) => trackWork(import('../documents/share.ts').then(({ withdraw }) => withdraw(link))),
  saveProject: () => trackWork(import('../documents/project.ts').then(({ saveProject }) => saveProject())),
  saveSite: () => trackWork(import('../documents/static-site.ts').then(({ saveStaticSite }) => saveStaticSite())),
  recentScenes,
  openRecentScene,
  deleteRecentScene,
  earlierStates: () => earlierStates(),
  goBackTo,
  deleteEarlierStates,
};
