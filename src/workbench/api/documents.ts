import type { SceneDocument } from '../../scene/document.ts';
import { currentDocument } from '../documents/document.ts';
import { deleteEarlierStates, earlierStates, goBackTo, type EarlierState } from '../documents/earlier-states.ts';
import { newScene } from '../documents/new-scene.ts';
import { deleteRecentScene, openRecentScene, recentScenes, type RecentScene } from '../documents/recent-scenes.ts';
import type { Workbench } from '../workbench.ts';

export interface DocumentsApi {
  newScene(): Promise<void>;
  document(): Promise<SceneDocument>;
  /** The whole scene and its files as one .tessera file, which `open` takes. */
  saveProject(): Promise<File>;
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

export const documentsApi = (workbench: Workbench): DocumentsApi => ({
  newScene: () => newScene(workbench),
  document: async () => structuredClone(await currentDocument(workbench)),
  saveProject: () =>
    workbench.jobs.track(import('../documents/project.ts').then(({ saveProject }) => saveProject(workbench))),
  recentScenes: () => recentScenes(workbench),
  openRecentScene: (id) => openRecentScene(workbench, id),
  deleteRecentScene: (id) => deleteRecentScene(workbench, id),
  earlierStates: () => earlierStates(workbench),
  goBackTo: (state) => goBackTo(workbench, state),
  deleteEarlierStates: () => deleteEarlierStates(workbench),
});
