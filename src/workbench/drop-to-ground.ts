import * as mat4 from '../geometry/mat4.ts';
import { placedBounds } from '../geometry/placed-bounds.ts';
import type { Splats } from '../geometry/splats.ts';
import * as vec3 from '../geometry/vec3.ts';
import type { SceneNode } from '../scene/document.ts';
import { together } from '../scene/edits.ts';
import { moveTogether } from '../scene/item-transforms.ts';
import { describeItems, type ItemId } from '../scene/items.ts';
import { nodesUnder, outermostRows } from '../scene/outline.ts';
import { currentScene, edit } from '../scene/scene-store.ts';
import { worldFromModel } from '../scene/transform.ts';
import { nodeModel } from './node-model.ts';

/** This share of the splats may lie below the ground: every capture has strays. */
const STRAY_SHARE = 0.005;
const SAMPLED_SPLATS = 100_000;

function floorOfSplats({ pages, count, origin }: Splats, matrix: mat4.Mat4): number {
  const step = Math.ceil(count / SAMPLED_SPLATS);
  const heights: number[] = [];
  for (const { centers, count: slots } of pages) {
    const floats = new Float32Array(centers.buffer, centers.byteOffset, centers.length);
    for (let at = 0; at < 4 * slots; at += 4 * step) {
      // A splat that was dropped has all its words zero.
      if (centers[at + 3] === 0) continue;
      heights.push(mat4.transformPoint(matrix, vec3.add(origin, [floats[at], floats[at + 1], floats[at + 2]]))[1]);
    }
  }
  return Float64Array.from(heights).sort()[Math.floor(STRAY_SHARE * heights.length)] ?? Infinity;
}

async function floorOf(node: SceneNode): Promise<number> {
  const [model, matrix] = [await nodeModel(node), worldFromModel(node)];
  return Math.min(placedBounds(model, matrix).min[1], ...model.splats.map((splats) => floorOfSplats(splats, matrix)));
}

/** Stands each object, and each group as a whole, on the plane Y = 0. */
export async function dropToGround(ids: readonly ItemId[]): Promise<void> {
  const scene = currentScene();
  const label = `Drop ${describeItems(scene, ids)} to the ground`;
  const drops = outermostRows(scene, ids).map(async ({ id }) => {
    const nodes = nodesUnder(scene, [id]);
    const floor = Math.min(...(await Promise.all(nodes.map(floorOf))));
    const items = Number.isFinite(floor) ? nodes.map((value) => ({ list: 'nodes' as const, value })) : [];
    return moveTogether(items, { pivot: [0, 0, 0], shift: [0, -floor, 0] });
  });
  edit(label, together(...(await Promise.all(drops))));
}
