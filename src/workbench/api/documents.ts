import type { SceneDocument } from '../../scene/document.ts';
import type { SharedLink } from '../../storage/links/create-link.ts';
import { currentDocument } from '../document.ts';
import { newScene } from '../new-scene.ts';
import { shareScene, type ShareOptions } from '../share.ts';

export interface DocumentsApi {
  newScene(): Promise<void>;
  document(): Promise<SceneDocument>;
  /** Uploads local files to the share store, and makes a link to the scene. */
  share(options?: ShareOptions): Promise<SharedLink>;
}

export const documentsApi: DocumentsApi = {
  newScene,
  document: async () => structuredClone(await currentDocument()),
  share: shareScene,
};
