import { splatGeometries } from '../../engine/bvh/geometry.ts';
import { ALL_RAYS, RAY, type BvhInstance } from '../../engine/bvh/instance.ts';
import type { TextureHandle } from '../../engine/gpu/handle.ts';
import type { Camera } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { NodeId } from '../../scene/document.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { bvhStore } from './bvh-store.ts';
import { pickableObjects } from '../repair/compare-store.ts';
import type { Engine, NodeObject } from '../engine.ts';

const objectNumbers = new Map<NodeId, number>();
const objectNodes: NodeId[] = [];

/** A node keeps its number in the BVH, so an answer that arrives after an edit still names the right one. */
export function objectOf(node: NodeId): number {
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
export async function fillBvh(engine: Engine, objects: readonly NodeObject[]): Promise<void> {
  const { costMap, quality } = bvhStore.getState();
  const isShown = costMap || sessionStore.getState().bvhLevel !== undefined;
  await engine.bvh.update([...instancesOf(objects), ...(isShown ? splatInstancesOf(objects) : [])], quality);
}

/** Replaces a frame's picture with the ray cost map. Call it in the engine's turn. */
export async function paintRayCosts(engine: Engine, camera: Camera, picture: TextureHandle): Promise<void> {
  await fillBvh(engine, pickableObjects(engine));
  bvhStore.setState({ rayCosts: await engine.bvh.paintCosts(camera, picture) });
}
