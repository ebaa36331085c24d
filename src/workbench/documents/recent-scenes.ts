import { z } from 'zod';
import { sceneTitle } from '../../scene/title.ts';
import { collectUnused } from '../../storage/collect.ts';
import { checkpointBytes } from '../../storage/fit-checkpoints.ts';
import { fitsOf, isBlank, type SavedScene } from '../../storage/saved-scenes.ts';
import { claimedScenes, claimScene } from '../../storage/scene-claim.ts';
import { whileOpening } from '../opening.ts';
import type { Workbench } from '../workbench.ts';
import { forgetAddress } from './address.ts';
import { currentAutosave } from './autosave.ts';

export interface RecentScene {
  readonly id: string;
  readonly title: string;
  /** Milliseconds since 1970. */
  readonly savedAt: number;
  /** The size of its files, its earlier states and the photos of its unfinished fits. Scenes may share files. */
  readonly bytes: number;
  /** How many earlier states it has. */
  readonly states: number;
  readonly open: 'here' | 'elsewhere' | false;
}

/** All that a title needs, so that a newer version's scene is listed too. */
const namedSchema = z.object({ nodes: z.array(z.object({ name: z.string() })) });

function titleOf(scene: SavedScene): string {
  if (scene.earlier && isBlank(scene)) return `Empty since ${scene.earlier.states[0].change}`;
  const named = namedSchema.safeParse(scene.document).data;
  return named ? sceneTitle(named) : 'A scene of another version';
}

/** The scenes that this browser has saved, the latest first. */
export async function recentScenes(workbench: Workbench): Promise<RecentScene[]> {
  const autosave = currentAutosave(workbench);
  const [scenes, claimed] = await Promise.all([autosave.saved.list(), claimedScenes()]);
  const listed: RecentScene[] = [];
  for (const scene of scenes.filter((each) => each.earlier || !isBlank(each))) {
    const { id, savedAt, blobs, earlier } = scene;
    const files = await autosave.saved.blobs([...blobs, ...Object.keys(earlier?.files ?? {})]);
    let bytes = [...files.values()].reduce((sum, { size }) => sum + size, 0);
    for (const node of new Set(fitsOf(scene))) bytes += await checkpointBytes(node);
    const open = id === autosave.sceneId ? 'here' : claimed.has(id) && 'elsewhere';
    listed.push({ id, title: titleOf(scene), savedAt, bytes, states: earlier?.states.length ?? 0, open });
  }
  return listed;
}

/** Carries on with a saved scene, or with a copy if another tab has it open. The one that it replaces stays saved. */
export function openRecentScene(workbench: Workbench, id: string): Promise<void> {
  const open = async (): Promise<void> => {
    const autosave = currentAutosave(workbench);
    const scene = (await autosave.saved.list()).find((candidate) => candidate.id === id);
    if (!scene) throw new Error('That scene is no longer saved in this browser.');
    if (id === autosave.sceneId) return;
    await autosave.open(scene);
    forgetAddress(workbench);
  };
  return workbench.jobs.track(whileOpening(workbench, open));
}

/** Deletes a saved scene for good, with its earlier states, and the files and photos that only they need. */
export async function deleteRecentScene(workbench: Workbench, id: string): Promise<void> {
  const autosave = currentAutosave(workbench);
  const claim = await claimScene(id);
  if (!claim) throw new Error('That scene is open in a tab, so it cannot be deleted.');
  try {
    await collectUnused(autosave.saved, id);
  } finally {
    claim.release();
  }
  autosave.saveSoon();
}
