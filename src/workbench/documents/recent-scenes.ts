import { z } from 'zod';
import { sceneTitle } from '../../scene/title.ts';
import { isBlank } from '../../storage/saved-scenes.ts';
import { claimedScenes, claimScene } from '../../storage/scene-claim.ts';
import { forgetAddress } from './address.ts';
import { currentAutosave } from './autosave.ts';
import { whileOpening } from './document.ts';
import { trackWork } from '../idle.ts';

export interface RecentScene {
  readonly id: string;
  readonly title: string;
  /** Milliseconds since 1970. */
  readonly savedAt: number;
  /** Of its files, which other scenes may share. */
  readonly bytes: number;
  readonly open: 'here' | 'elsewhere' | false;
}

/** All that a title needs, so that a newer version's scene is listed too. */
const namedSchema = z.object({ nodes: z.array(z.object({ name: z.string() })) });

/** The scenes that this browser has saved, the latest first. */
export async function recentScenes(): Promise<RecentScene[]> {
  const autosave = currentAutosave();
  const [scenes, claimed] = await Promise.all([autosave.saved.list(), claimedScenes()]);
  const described = scenes
    .filter((scene) => !isBlank(scene))
    .map(async ({ id, savedAt, document, blobs }): Promise<RecentScene> => {
      const named = namedSchema.safeParse(document).data;
      const sizes = await Promise.all(blobs.map(async (sha256) => (await autosave.saved.blob(sha256))?.size ?? 0));
      return {
        id,
        title: named ? sceneTitle(named) : 'A scene of another version',
        savedAt,
        bytes: sizes.reduce((sum, size) => sum + size, 0),
        open: id === autosave.sceneId ? 'here' : claimed.has(id) && 'elsewhere',
      };
    });
  return Promise.all(described);
}

/** Carries on with a saved scene, or with a copy if another tab has it open. The one that it replaces stays saved. */
export function openRecentScene(id: string): Promise<void> {
  const open = async (): Promise<void> => {
    const autosave = currentAutosave();
    const scene = (await autosave.saved.list()).find((candidate) => candidate.id === id);
    if (!scene) throw new Error('That scene is no longer saved in this browser.');
    if (id === autosave.sceneId) return;
    await autosave.open(scene);
    forgetAddress();
  };
  return trackWork(whileOpening(open));
}

/** Deletes a saved scene for good, with the files that only it names. */
export async function deleteRecentScene(id: string): Promise<void> {
  const autosave = currentAutosave();
  const claim = await claimScene(id);
  if (!claim) throw new Error('That scene is open in a tab, so it cannot be deleted.');
  try {
    await autosave.saved.collect(await claimedScenes(), id);
  } finally {
    claim.release();
  }
  autosave.saveSoon();
}
