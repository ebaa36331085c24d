import { rayThrough } from '../geometry/camera.ts';
import * as vec3 from '../geometry/vec3.ts';
import type { NodeId } from '../scene/document.ts';
import { currentScene } from '../scene/scene-store.ts';
import { bvhFollower, nodeOfObject } from './bvh.ts';
import { setCamera } from './camera.ts';
import { currentEngine, type Engine } from './engine.ts';
import { frameFollower, lastFrame } from './frames.ts';
import { trackWork } from './idle.ts';
import { select } from './select.ts';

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
  const [mesh, splat] = await Promise.all([
    engine.bvh.pick(ray, { radiusPerDepth: TOLERANCE_PX / camera.fy, tMin: camera.near }),
    engine.renderer.pickSplat(xPx, yPx),
  ]);
  const meshDepth = mesh?.t ?? Infinity;
  if (splat && splat.viewDepth < meshDepth)
    return { node: objects[splat.object].node, point: pointAt(splat.viewDepth) };
  return mesh && { node: nodeOfObject(mesh.object), point: pointAt(meshDepth) };
}

const selectHit = (hit: Pick | undefined): void => select(hit ? [hit.node] : []);
let onClick = selectHit;

/** Sends the viewport's clicks to `handle`, in place of selecting, until the function that it returns is called. */
export function takeClicks(handle: (hit: Pick | undefined) => void): () => void {
  onClick = handle;
  return () => void (onClick = onClick === handle ? selectHit : onClick);
}

export const clickAt = async (xPx: number, yPx: number): Promise<void> => onClick(await pick(xPx, yPx));

/** Turns the camera to the surface at a point of the viewport, which it then orbits. */
export async function focusAt(xPx: number, yPx: number): Promise<Pick | undefined> {
  const hit = await pick(xPx, yPx);
  if (hit) setCamera({ target: hit.point });
  return hit;
}
