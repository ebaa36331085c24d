import { currentScene } from '../scene/scene-store.ts';
import { sessionStore, type MemoryStats } from '../scene/session-store.ts';
import { currentEngine, engineStore, type Engine } from './engine.ts';
import { Follower } from './follower.ts';

function statsOf(engine: Engine): MemoryStats {
  const { budget, used, pooled, owners } = engine.gpu.memory.report();
  return { budget, used, pooled, owners };
}

export const memoryStats = async (): Promise<MemoryStats> => statsOf(await currentEngine());

/** Keeps the page's figures current. An empty scene has no use for idle scratch, so there it is given up. */
export const memoryFollower = new Follower(async () => {
  const { engine } = engineStore.getState();
  if (!engine) return;
  if (currentScene().nodes.length === 0) engine.gpu.memory.trim();
  sessionStore.setState({ memory: statsOf(engine) });
});
