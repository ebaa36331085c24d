import * as mat4 from '../geometry/maths/mat4.ts';
import type { Scene } from './document.ts';
import { together, updateItems, updatePresentation, updateView, type Change } from './edits.ts';
import { KIND_NAMES } from './item-kinds.ts';
import { isMovable, matrixOf, moveTogether, type Motion } from './item-transforms.ts';
import { anchorsOf, itemsIn, kindOfItem, type Item } from './items.ts';
import type { Anchor } from './schema/anchor.ts';
import { transformedPose } from './view-pose.ts';

/**
 * Moves all that is placed in the world and is not an object: lights, section planes, and the saved views, notes and
 * measurements that are not pinned to an object. Lamps light things as brightly as before, and the focus and what a
 * visitor sees stay the same.
 */
export function moveSurroundings(motion: Motion): Change {
  const [matrix, { factor = 1 }] = [matrixOf(motion), motion];
  const moved = (anchor: Anchor): Anchor =>
    anchor.node === undefined ? { point: mat4.transformPoint(matrix, anchor.point) } : anchor;
  return (scene: Scene) => {
    const [items, { savedViews, view }] = [itemsIn(scene, KIND_NAMES), scene];
    const focus = view.trace?.focusDistance;
    const { start, eyeHeight, limits } = scene.presentation ?? {};
    const scaled = (length?: number): number | undefined => length && length * factor;
    const patchOf = (item: Item): object => {
      const kind = kindOfItem(item);
      const camera = item.list === 'notes' && item.value.camera;
      return {
        ...kind.anchors?.patch(anchorsOf(item).map(moved)),
        ...kind.scaledWithWorld?.(item.value, factor),
        ...(camera && { camera: transformedPose(camera, matrix) }),
      };
    };
    return together(
      moveTogether(items.filter(isMovable), motion),
      updateItems([
        ...items.map((item) => [item.value.id, patchOf(item)] as const),
        ...savedViews
          .filter(({ node }) => !node)
          .map(({ id, camera }) => [id, { camera: transformedPose(camera, matrix) }] as const),
      ]),
      updateView(focus ? { trace: { ...view.trace, focusDistance: focus * factor } } : {}),
      updatePresentation({
        start: start && transformedPose(start, matrix),
        eyeHeight: scaled(eyeHeight),
        limits: limits && { ...limits, nearest: scaled(limits.nearest), farthest: scaled(limits.farthest) },
      }),
    )(scene);
  };
}
