import type { BvhInstance } from '../engine/bvh/scene-bvh.ts';
import * as mat4 from '../geometry/mat4.ts';
import type { NodeId } from '../scene/document.ts';
import { sessionStore } from '../scene/session-store.ts';
import { pickableObjects } from './compare-store.ts';
import { engineStore, type Engine, type NodeObject } from './engine.ts';
import { Follower } from './follower.ts';
import { frameFollower, hasViewport } from './frames.ts';
import { memoryFollower } from './memory.ts';

const objectNumbers = new Map<NodeId, number>();
const objectNodes: NodeId[] = [];

/** A node keeps its number in the BVH, so an answer that arrives after an edit still names the right one. */
function objectOf(node: NodeId): number {
  const object = objectNumbers.get(node) ?? objectNodes.push(node) - 1;
  objectNumbers.set(node, object);
  return object;
}

export const nodeOfObject = (object: number): NodeId => objectNodes[object];

export function instancesOf(objects: readonly NodeObject[]): BvhInstance[] {
  return objects.flatMap(({ node, model, worldFromModel }) =>
    model.meshes.placed.map(({ geometry, modelFromPrimitive }) => ({
      geometry,
      worldFromGeometry: mat4.multiply(worldFromModel, modelFromPrimitive),
      object: objectOf(node),
    })),
  );
}

async function update(engine: Engine): Promise<void> {
  // Without a viewport nothing can be picked, so the command line does not pay for a BVH.
  const objects = hasViewport() ? pickableObjects(engine) : [];
  await engine.bvh.update(instancesOf(objects));
  const { bvhLevel: level, selection } = sessionStore.getState();
  const selected = objects.find(({ node, model }) => node === selection[0] && model.meshes.placed.length > 0);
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
