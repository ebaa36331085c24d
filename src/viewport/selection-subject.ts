import * as bounds from '../geometry/maths/bounds.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import { modelBounds } from '../runtime/node-bounds.ts';
import { IDENTITY_TRANSFORM, type Transform } from '../scene/document.ts';
import { isMovable, transformOf, type Movable } from '../scene/item-transforms.ts';
import { findItem } from '../scene/items.ts';
import { isLocked, isShown } from '../scene/outline.ts';
import { transformItem } from '../workbench/editing/edit-node.ts';
import { startMoving, type MoveOptions } from '../workbench/editing/move-items.ts';
import { boundsOfItems, itemsUnder } from '../workbench/item-bounds.ts';
import { startMovingParts } from '../workbench/parts/edit-parts.ts';
import { boundsOfTarget, targetOf } from '../workbench/parts/target.ts';
import { selectedIds } from '../workbench/selection.ts';
import type { SomeParts } from '../workbench/session.ts';
import type { Workbench } from '../workbench/workbench.ts';
import type { GizmoSubject } from './gizmo/gizmo.ts';
import type { GizmoMode } from './gizmo/handles.ts';

const GESTURE = { gesture: 'gizmo' };

type Grip = Pick<GizmoSubject, 'transform' | 'pivotInModel' | 'move'>;

/** A key may have deleted or locked something in mid-drag. */
const canMove = (workbench: Workbench, items: readonly Movable[]): boolean =>
  items.every(({ value }) => {
    const item = findItem(workbench.scene, value.id);
    return item && !isLocked(workbench.scene, item);
  });

function gripOnOne(workbench: Workbench, item: Movable): Grip {
  return {
    transform: transformOf(item),
    pivotInModel: item.list === 'nodes' ? bounds.center(modelBounds(workbench.runtime, item.value)) : [0, 0, 0],
    move: (transform) => transformItem(workbench, item.value.id, transform, GESTURE),
  };
}

/** An unturned frame at `position`, which is what snaps. It turns and scales about the middle of `box`. */
function gripAt(position: vec3.Vec3, box: bounds.Bounds, mode: GizmoMode, move: ReturnType<typeof startMoving>): Grip {
  const motionTo = (dragged: Transform): MoveOptions => {
    if (mode === 'move') return { shift: vec3.subtract(dragged.position, position) };
    return mode === 'rotate' ? { turn: dragged.rotation } : { factor: dragged.scale.find((part) => part !== 1) ?? 1 };
  };
  return {
    transform: { ...IDENTITY_TRANSFORM, position },
    pivotInModel: vec3.subtract(bounds.center(box), position),
    move: (dragged) => move(motionTo(dragged), GESTURE),
  };
}

function gripOnSeveral(workbench: Workbench, items: readonly Movable[], mode: GizmoMode): Grip {
  const { position } = transformOf(items[items.length - 1]);
  return gripAt(position, boundsOfItems(workbench, items), mode, startMoving(workbench, selectedIds(workbench)));
}

function gripOnParts(workbench: Workbench, some: SomeParts, mode: GizmoMode): Grip | undefined {
  const target = targetOf(workbench, some);
  const box = boundsOfTarget(target);
  if (bounds.isEmpty(box) || !target.ids.some((id) => target.tree.stateOf(id).shown)) return undefined;
  return gripAt(bounds.center(box), box, mode, startMovingParts(workbench, some));
}

/** The selection, as the gizmo holds it. Nothing if any of it is locked, or none of it is shown. */
export function selectionSubject(workbench: Workbench): GizmoSubject | undefined {
  const { tool: mode, selection, selectedParts } = workbench.session.getState();
  if (mode !== 'move' && mode !== 'rotate' && mode !== 'scale') return undefined;
  const items = itemsUnder(workbench, selection).filter(isMovable);
  const shown = items.some((item) => isShown(workbench.scene, item));
  if (!shown || !canMove(workbench, items) || bounds.isEmpty(boundsOfItems(workbench, items))) return undefined;
  if (mode === 'scale' && items.length === 1 && items[0].list !== 'nodes') return undefined;
  const gripOnItems = (): Grip =>
    items.length === 1 ? gripOnOne(workbench, items[0]) : gripOnSeveral(workbench, items, mode);
  const grip = selectedParts ? gripOnParts(workbench, selectedParts, mode) : gripOnItems();
  if (!grip) return undefined;
  const move = (dragged: Transform): void => {
    if (canMove(workbench, items)) grip.move(dragged);
  };
  return { ...grip, mode, move, end: workbench.history.endGesture };
}
