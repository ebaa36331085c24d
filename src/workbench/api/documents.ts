import type { SceneDocument } from '../../scene/document.ts';
import { currentDocument } from '../documents/document.ts';
import { deleteEarlierStates, earlierStates, goBackTo, type EarlierState } from '../documents/earlier-states.ts';
import { newScene } from '../documents/new-scene.ts';
import { deleteRecentScene, openRecentScene, recentScenes, type RecentScene } from '../documents/recent-scenes.ts';
import type { Workbench } from '../workbench.ts';

/** Saved scenes. See docs/reference/stored-formats.md. */
export interface DocumentsApi {
  /** Starts an empty scene. The earlier one stays saved. */
  newScene(): Promise<void>;
  /** Returns the scene as a document, once its files are hashed. It lists every item with its id. */
  document(): Promise<SceneDocument>;
  /** Returns the whole scene and its files as one `.tessera` file, which `open` takes. */
  saveProject(): Promise<File>;
  /** Lists the scenes that are saved in this browser. */
  recentScenes(): Promise<RecentScene[]>;
  /** Opens one of the scenes that `recentScenes` lists. */
  openRecentScene(id: string): Promise<void>;
  /** Deletes a saved scene, with its earlier states and the files that nothing else needs. */
  deleteRecentScene(id: string): Promise<void>;
  /** Lists the open scene's states of the last 30 days, the latest first. */
  earlierStates(): Promise<EarlierState[]>;
  /** Puts the scene back into one of its earlier states, as one undo step. The present state joins that list. */
  goBackTo(state: string): Promise<void>;
  /** Deletes all the earlier states of the open scene for good, with the files that only they need. */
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
