import { RAY } from '../../engine/bvh/instance.ts';
import type { Hit, RayOptions } from '../../engine/bvh/scene-bvh.ts';
import { rayThrough, type Ray } from '../../geometry/cameras/camera.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { NodeId } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { currentScene } from '../../scene/scene-store.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { instancesOf, nodeOfObject } from './bvh-instances.ts';
import { bvhFollower } from './bvh.ts';
import { setCamera } from '../view/camera.ts';
import { currentEngine, type Engine, type NodeObject } from '../engine.ts';
import { frameFollower, lastFrame } from '../view/frames.ts';
import { trackWork } from '../idle.ts';
import { castThroughSections, type Cast } from './pick-sections.ts';
import { select, toggleSelected } from '../editing/select.ts';
import { memoryFollower } from '../memory.ts';

export interface Pick {
  readonly node: NodeId;
  /** In world space. */
  readonly point: vec3.Vec3;
}

/** How close the pointer must come to a point or a line. */
const TOLERANCE_PX = 4;

/** The nearest surface at a point of the viewport, in its own pixels from the top left. */
export function pick(xPx: number, yPx: number): Promise<Pick | undefined> {
  const run = async (): Promise<Pick | undefined> => {
    const engine = await currentEngine();
    await frameFollower.caughtUp();
    await bvhFollower.caughtUp();
    const hit = await engine.unlessLost(engine.inTurn(() => nearestHit(engine, xPx, yPx)));
    return currentScene().nodes.some(({ id }) => id === hit?.node) ? hit : undefined;
  };
  return trackWork(run());
}

async function nearestHit(engine: Engine, xPx: number, yPx: number): Promise<Pick | undefined> {
  const shown = lastFrame(engine);
  if (!shown) return undefined;
  const { camera, objects } = shown;
  if (!(xPx >= 0 && xPx < camera.width && yPx >= 0 && yPx < camera.height)) return undefined;
  const ray = rayThrough(camera, xPx, yPx);
  const pointAt = (viewDepth: number): vec3.Vec3 => vec3.add(ray.origin, vec3.scale(ray.direction, viewDepth));
  // An orthographic pixel is as large at any depth, so there the tolerance is right at that of the target.
  const toTarget = vec3.dot(vec3.subtract(sessionStore.getState().camera.target, ray.origin), ray.direction);
  const radiusPerDepth = TOLERANCE_PX / camera.fy / (camera.orthographic ? Math.max(toTarget, camera.near) : 1);
  const options = { radiusPerDepth, tMin: camera.near, mask: RAY.camera };
  const wiped = objects.filter(({ standsIn, columnsPx }) => standsIn && columnsPx && xPx < columnsPx[1]);
  const cast: Cast = (...given) => (wiped.length > 0 ? pickInWipe(engine, wiped, ...given) : engine.bvh.pick(...given));
  const planes = currentScene().sections.filter(({ enabled }) => enabled);
  const [mesh, splat] = await Promise.all([
    castThroughSections(cast, ray, options, planes),
    engine.renderer.pickSplat(xPx, yPx, camera),
  ]);
  const meshDepth = mesh?.t ?? Infinity;
  if (splat && splat.viewDepth < meshDepth)
    return { node: objects[splat.object].node, point: pointAt(splat.viewDepth) };
  return mesh && { node: nodeOfObject(mesh.object), point: pointAt(meshDepth) };
}

/** A locked object takes no clicks. */
function selectHit(hit: Pick | undefined, extend: boolean): void {
  const ids = hit && !sessionStore.getState().viewOnly && !nodeById(currentScene(), hit.node).locked ? [hit.node] : [];
  if (extend) ids.forEach(toggleSelected);
  else select(ids);
}

let onClick = selectHit;

/** Sends the viewport's clicks to `handle`, in place of selecting, until the function that it returns is called. */
export function takeClicks(handle: (hit: Pick | undefined) => void): () => void {
  onClick = handle;
  return () => void (onClick = onClick === handle ? selectHit : onClick);
}

export const clickAt = async (xPx: number, yPx: number, extend = false): Promise<void> =>
  onClick(await pick(xPx, yPx), extend);

/** Left of a wipe's divider, the sources stand in for their result. The scene's BVH holds the result, which is skipped. */
async function pickInWipe(
  engine: Engine,
  sources: readonly NodeObject[],
  ray: Ray,
  options: RayOptions,
): Promise<Hit | undefined> {
  await engine.wipeBvh.update(instancesOf(sources));
  memoryFollower.request();
  const source = await engine.wipeBvh.pick(ray, options);
  let other = await engine.bvh.pick(ray, options);
  while (other && nodeOfObject(other.object) === sources[0].node) {
    other = await engine.bvh.pick(ray, { ...options, tMin: other.t * (1 + 1e-6) });
  }
  return other && !(source && source.t <= other.t) ? other : source;
}

/** Turns the camera to the surface at a point of the viewport, which it then orbits. */
export async function focusAt(xPx: number, yPx: number): Promise<Pick | undefined> {
  const hit = await pick(xPx, yPx);
  if (hit) setCamera({ target: hit.point });
  return hit;
}
