import { longestSide } from '../../geometry/maths/bounds.ts';
import { anchorAt, anchorInWorld, measure } from '../../scene/anchors.ts';
import { newId } from '../../scene/document.ts';
import { addItems, updateItem } from '../../scene/edits.ts';
import { moveTogether } from '../../scene/item-transforms.ts';
import { describeItems, valueIn, type ItemId } from '../../scene/items.ts';
import { DocumentError } from '../../scene/parse.ts';
import { currentScene, edit, type EditOptions } from '../../scene/scene-store.ts';
import type { Anchor } from '../../scene/schema/annotations.ts';
import { sceneBounds, visibleNodes } from '../node-bounds.ts';
import { moveCapture, withCompanions } from './move-capture.ts';

/** `at` is a point of the world, and the object that the note is to follow, as `pick` gives them. */
export function addNote(at: Anchor, text: string, options?: EditOptions): ItemId {
  const id = newId();
  edit('Add a note', addItems('notes', [{ id, at: anchorAt(currentScene(), at), text }]), options);
  return id;
}

export function setNoteText(id: ItemId, text: string, options?: EditOptions): void {
  edit('Change a note', updateItem('notes', id, { text }), options);
}

/** Two points measure a distance, and three the angle at the second. */
export function addMeasurement(points: readonly Anchor[]): ItemId {
  const measurement = { id: newId(), points: points.map((point) => anchorAt(currentScene(), point)) };
  edit(`Measure ${points.length === 2 ? 'a distance' : 'an angle'}`, addItems('measurements', [measurement]));
  return measurement.id;
}

/**
 * Scales the objects that a distance is pinned to until it has this length. This gives a scan its true size. Views, lights
 * and section planes go along, unless the other objects are larger and so are what those were placed by.
 */
export function calibrate(id: ItemId, length: number): void {
  const scene = currentScene();
  const { points } = valueIn(scene, 'measurements', id);
  const measured = measure(scene, { points });
  const nodes = points.flatMap(({ node }) => node ?? []);
  if (!('distance' in measured && measured.distance > 0 && nodes.length === 2)) {
    throw new DocumentError('Only a distance between two points on objects can set their size.');
  }
  if (!(length > 0)) throw new DocumentError('The true length must be above zero.');
  const motion = { factor: length / measured.distance, pivot: anchorInWorld(scene, points[0]) };
  const pinned = [...new Set(nodes)];
  const scaled = withCompanions(pinned.map((node) => valueIn(scene, 'nodes', node)));
  const label = `Scale ${describeItems(scene, pinned)}`;
  const others = visibleNodes().filter((node) => !scaled.includes(node));
  if (longestSide(sceneBounds(scaled)) >= longestSide(sceneBounds(others))) moveCapture(label, scaled, motion);
  else
    edit(
      label,
      moveTogether(
        scaled.map((value) => ({ list: 'nodes', value })),
        motion,
      ),
    );
}
