import { splatGeometries } from '../engine/bvh/geometry.ts';
import { ALL_RAYS, RAY, type BvhInstance } from '../engine/bvh/instance.ts';
import { QUALITIES } from '../geometry/bvh-quality.ts';
import * as mat4 from '../geometry/mat4.ts';
import type { NodeId } from '../scene/document.ts';
import { sessionStore } from '../scene/session-store.ts';
import { bvhStore, type BvhView } from './bvh-store.ts';
import { pickableObjects } from './compare-store.ts';
import { engineStore, type Engine, type NodeObject } from './engine.ts';
import { Follower } from './follower.ts';
import { frameFollower, hasViewport, redraw, type ShownFrame } from './frames.ts';
import { trackWork } from './idle.ts';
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

export function splatInstancesOf(objects: readonly NodeObject[]): BvhInstance[] {
  return objects.flatMap(({ node, model, worldFromModel }) =>
    model.splats.flatMap((set) =>
      splatGeometries(set).map((geometry) => ({
        geometry,
        worldFromGeometry: mat4.multiply(worldFromModel, mat4.translation(set.origin)),
        object: objectOf(node),
        rays: ALL_RAYS & ~RAY.camera,
      })),
    ),
  );
}

/** Splats are picked from the frame, and camera rays pass them, so they are in the tree only while it is looked at. */
async function fillBvh(engine: Engine): Promise<NodeObject[]> {
  // Without a viewport nothing can be picked, so the command line does not pay for a BVH.
  const objects = hasViewport() ? pickableObjects(engine) : [];
  const { costMap, quality } = bvhStore.getState();
  const isShown = costMap || sessionStore.getState().bvhLevel !== undefined;
  await engine.bvh.update([...instancesOf(objects), ...(isShown ? splatInstancesOf(objects) : [])], quality);
  return objects;
}

/** Replaces a frame's picture with the heat map, if that is on. Call it in the engine's turn. */
export async function paintRayCosts(engine: Engine, { camera, frame }: ShownFrame): Promise<void> {
  if (!bvhStore.getState().costMap) return;
  await fillBvh(engine);
  bvhStore.setState({ rayCosts: await engine.bvh.paintCosts(camera, frame.color) });
}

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
  const objects = await fillBvh(engine);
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
