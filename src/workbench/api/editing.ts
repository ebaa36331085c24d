import type { MaterialOverride } from '../../geometry/looks/material-override.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import type { Place } from '../../scene/grouping.ts';
import { historyOf, type History } from '../../scene/history.ts';
import type { ItemId } from '../../scene/items.ts';
import type { Unit } from '../../scene/schema/unit.ts';
import type { Snapping } from '../../scene/snapping.ts';
import type { StandardView } from '../../scene/view-pose.ts';
import { isolate, setLocked } from '../editing/edit-node.ts';
import { setMaterial, setRays } from '../editing/materials.ts';
import { startMoving, type MoveOptions } from '../editing/move-items.ts';
import { duplicate, groupItems, moveInList, ungroup } from '../editing/organise.ts';
import { goToView, lookFrom, moveView, saveView } from '../editing/saved-views.ts';
import { setSnapping } from '../editing/snapping.ts';
import { setFileUnit, setUnit } from '../editing/units.ts';
import type { VideoOptions } from '../view/video-settings.ts';
import type { Workbench } from '../workbench.ts';

/** Arranging a scene. See docs/reference/editing.md. */
export interface EditingApi {
  /** Puts objects and groups in a new group, and returns its id. */
  group(ids: readonly ItemId[], name?: string): ItemId;
  /** Dissolves groups. Their members stay where they are. */
  ungroup(ids: readonly ItemId[]): void;
  /** Moves rows of the Scene list into a `group`, or else to the top level. They go `before` a row, or else last. */
  reparent(ids: readonly ItemId[], place?: Place): void;
  /** Copies items in place, and returns the ids of the copies. */
  duplicate(ids: readonly ItemId[]): ItemId[];
  /** Hides all other objects. */
  isolate(ids: readonly ItemId[]): void;
  /** Locks or unlocks objects. A locked object cannot be moved, deleted or have its splats edited. */
  setLocked(ids: ItemId | readonly ItemId[], locked: boolean): void;
  /** Scales and turns items as one, by default about the middle of their box, and then shifts them. */
  move(ids: readonly ItemId[], motion: MoveOptions): void;
  /** Sets the steps that the gizmo snaps to. They are not saved. */
  setSnapping(snapping: Partial<Snapping>): void;
  /** Stands each object, or each group as a whole, on the plane Y = 0. */
  dropToGround(ids: readonly ItemId[]): Promise<void>;
  /** Stands items, as one, on a point of the world, such as one that `pick` returned. */
  standOn(ids: readonly ItemId[], point: Vec3): Promise<void>;
  /** Says what a length of 1 in the scene is. It moves nothing. */
  setUnit(unit: Unit | undefined): void;
  /** Says which unit an object's file counts in, and scales the object from that unit to the scene's. */
  setFileUnit(id: NodeId, unit: Unit): void;
  /**
   * Sets factors over those of every material in the objects. Colours are linear. A factor of `undefined` gives the
   * file's value back, and `replace` first drops the factors that were set earlier.
   */
  setMaterial(ids: ItemId | readonly ItemId[], factors: MaterialOverride, options?: { replace?: boolean }): void;
  /** Chooses which of the path tracer's rays meet the objects. */
  setRays(ids: ItemId | readonly ItemId[], rays: SceneNode['rays']): void;
  /** Saves the camera as a view, and returns its id. */
  saveView(name?: string): ItemId;
  /** Moves a saved view to another place in the list. */
  moveView(id: ItemId, index: number): void;
  /** Moves the camera to a saved view. */
  goToView(id: ItemId): void;
  /** Looks at the scene from one of its six sides. */
  lookFrom(view: StandardView): void;
  /** Records a turntable, or a flight through saved views, as MP4 or WebM. */
  recordVideo(options?: VideoOptions): Promise<File>;
  /** Returns the names of the undo steps, and how many of them are not undone. */
  history(): History;
  /** Undoes or redoes until this many steps are done. */
  goToStep(done: number): void;
}

export const editingApi = (workbench: Workbench): EditingApi => ({
  group: (ids, name) => groupItems(workbench, ids, name),
  ungroup: (ids) => ungroup(workbench, ids),
  reparent: (ids, place) => moveInList(workbench, ids, place),
  duplicate: (ids) => duplicate(workbench, ids),
  isolate: (ids) => isolate(workbench, ids),
  setLocked: (which, locked) => setLocked(workbench, which, locked),
  move: (ids, motion) => startMoving(workbench, ids)(motion),
  dropToGround: (ids) =>
    workbench.jobs.track(
      import('../editing/drop-to-ground.ts').then(({ dropToGround }) => dropToGround(workbench, ids)),
    ),
  setSnapping: (patch) => setSnapping(workbench, patch),
  standOn: (ids, point) =>
    workbench.jobs.track(import('../editing/drop-to-ground.ts').then(({ standOn }) => standOn(workbench, ids, point))),
  setUnit: (unit) => setUnit(workbench, unit),
  setFileUnit: (id, unit) => setFileUnit(workbench, id, unit),
  setMaterial: (which, patch, options) => setMaterial(workbench, which, patch, options),
  setRays: (which, patch) => setRays(workbench, which, patch),
  saveView: (name) => saveView(workbench, name),
  moveView: (id, index) => moveView(workbench, id, index),
  goToView: (id) => goToView(workbench, id),
  lookFrom: (view) => lookFrom(workbench, view),
  recordVideo: (options) =>
    workbench.jobs.track(import('../view/video.ts').then(({ recordVideo }) => recordVideo(workbench, options))),
  history: () => historyOf(workbench.history.getState()),
  goToStep: workbench.history.travelTo,
});
