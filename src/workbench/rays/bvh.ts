import { QUALITIES } from '../../geometry/rays/bvh-quality.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { fillBvh, objectOf } from './bvh-instances.ts';
import { bvhStore, type BvhView } from './bvh-store.ts';
import { pickableObjects } from '../repair/compare-store.ts';
import { engineStore, type Engine } from '../engine.ts';
import { Follower } from '../follower.ts';
import { frameFollower, hasViewport, redraw } from '../view/frames.ts';
import { trackWork } from '../idle.ts';
import { memoryFollower } from '../memory.ts';

export function setBvhView(patch: Partial<BvhView>): void {
  const { costMap, quality } = { ...bvhStore.getState(), ...patch };
  if (!QUALITIES.includes(quality)) throw new RangeError(`quality must be ${QUALITIES.join(', ')}, not ${quality}`);
  bvhStore.setState({ costMap: Boolean(costMap), quality });
  redraw();
  bvhFollower.request();
}

async function publishStats({ bvh }: Engine): Promise<void> {
  await bvh.settled();
  bvhStore.setState({ stats: bvh.stats() });
}

async function update(engine: Engine): Promise<void> {
  // Without a viewport nothing can be picked, so the command line does not pay for a BVH.
  const objects = hasViewport() ? pickableObjects(engine) : [];
  await fillBvh(engine, objects);
  void trackWork(publishStats(engine));
  // The first click compiles it again, and reports any failure.
  engine.bvh.preparePick().catch(() => undefined);
  const { bvhLevel: level, selection } = sessionStore.getState();
  const selected = objects.find(({ node }) => node === selection[0]);
  const object = selected && objectOf(selected.node);
  const lines = level === undefined ? undefined : await engine.bvh.levelBoxes({ level, object });
  sessionStore.setState(({ bvhLevel }) => ({ bvhLines: bvhLevel === undefined ? undefined : lines }));
  memoryFollower.request();
}

/** Keeps the BVH, and the lines that show a level of it, in step with the scene. The picture goes first. */
export const bvhFollower = new Follower(
  async () => {
    const { engine } = engineStore.getState();
    await engine?.unlessLost(update(engine));
  },
  () => frameFollower.caughtUp(),
);
