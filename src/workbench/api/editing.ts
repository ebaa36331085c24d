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

export interface EditingApi {
  group(ids: readonly ItemId[], name?: string): ItemId;
  ungroup(ids: readonly ItemId[]): void;
  reparent(ids: readonly ItemId[], place?: Place): void;
  duplicate(ids: readonly ItemId[]): ItemId[];
  isolate(ids: readonly ItemId[]): void;
  setLocked(ids: ItemId | readonly ItemId[], locked: boolean): void;
  /** Moves, turns and scales several things as one, by default about the middle of their box. */
  move(ids: readonly ItemId[], motion: MoveOptions): void;
  setSnapping(snapping: Partial<Snapping>): void;
  dropToGround(ids: readonly ItemId[]): Promise<void>;
  /** Stands things on a point of the world, such as `pick` gives. */
  standOn(ids: readonly ItemId[], point: Vec3): Promise<void>;
  setUnit(unit: Unit | undefined): void;
  setFileUnit(id: NodeId, unit: Unit): void;
  setMaterial(ids: ItemId | readonly ItemId[], factors: MaterialOverride, options?: { replace?: boolean }): void;
  setRays(ids: ItemId | readonly ItemId[], rays: SceneNode['rays']): void;
  saveView(name?: string): ItemId;
  moveView(id: ItemId, index: number): void;
  goToView(id: ItemId): void;
  lookFrom(view: StandardView): void;
  /** A turntable, or a path through saved views, as MP4 or WebM. */
  recordVideo(options?: VideoOptions): Promise<File>;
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
