import { checkpointedNodes, removeCheckpoint } from './fit-checkpoints.ts';
import { fitsOf, type SavedScenes } from './saved-scenes.ts';
import { claimedFits, claimedScenes } from './scene-claim.ts';

/** As `SavedScenes.collect`, and then deletes the checkpoints, with their photos, that no scene, state or tab needs. */
export async function collectUnused(saved: SavedScenes, unwantedScene?: string): Promise<void> {
  await saved.collect(await claimedScenes(), unwantedScene);
  await (await import('./pose-searches.ts')).collectSearches();
  // In this order, a fit that another tab begins meanwhile is either not seen at all, or seen to be claimed or saved.
  const nodes = await checkpointedNodes();
  if (nodes.length === 0) return;
  const claimed = await claimedFits();
  // A scene that this version cannot read may need any of them.
  const needed = new Set((await saved.list()).flatMap((scene) => fitsOf(scene) ?? nodes));
  for (const node of nodes) if (!claimed.has(node) && !needed.has(node)) await removeCheckpoint(node);
}
