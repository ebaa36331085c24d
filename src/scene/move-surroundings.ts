import * as mat4 from '../geometry/maths/mat4.ts';
import type { Scene } from './document.ts';
import { together, updateItems, updateView, type Change } from './edits.ts';
import { matrixOf, moveTogether, type Motion, type Movable } from './item-transforms.ts';
import type { Anchor } from './schema/annotations.ts';
import { transformedPose } from './view-pose.ts';

/**
 * Moves all that is placed in the world and is not an object: lights, section planes, and the saved views, notes and
 * measurements that are not pinned to an object. Lamps light things as brightly as before, and the focus stays put.
 */
export function moveSurroundings(motion: Motion): Change {
  const [matrix, { factor = 1 }] = [matrixOf(motion), motion];
  const moved = (anchor: Anchor): Anchor =>
    anchor.node === undefined ? { point: mat4.transformPoint(matrix, anchor.point) } : anchor;
  return (scene: Scene) => {
    const { lights, sections, savedViews, notes, measurements, view } = scene;
    const items: Movable[] = [
      ...lights.map((value) => ({ list: 'lights' as const, value })),
      ...sections.map((value) => ({ list: 'sections' as const, value })),
    ];
    const [lamps, freeViews] = [lights.filter(({ kind }) => kind !== 'sun'), savedViews.filter(({ node }) => !node)];
    const focus = view.trace?.focusDistance;
    return together(
      moveTogether(items, motion),
      updateItems([
        ...lamps.map(({ id, intensity }) => [id, { intensity: intensity * factor ** 2 }] as const),
        ...freeViews.map(({ id, camera }) => [id, { camera: transformedPose(camera, matrix) }] as const),
        ...notes.map(({ id, at }) => [id, { at: moved(at) }] as const),
        ...measurements.map(({ id, points }) => [id, { points: points.map(moved) }] as const),
      ]),
      updateView(focus ? { trace: { ...view.trace, focusDistance: focus * factor } } : {}),
    )(scene);
  };
}
