import { anchorAt, anchorInWorld, measure } from '../../scene/anchors.ts';
import { newId } from '../../scene/document.ts';
import { addItems, updateItem } from '../../scene/edits.ts';
import { valueIn, type ItemId } from '../../scene/items.ts';
import { DocumentError } from '../../scene/parse.ts';
import { currentScene, edit, type EditOptions } from '../../scene/scene-store.ts';
import type { Anchor } from '../../scene/schema/annotations.ts';
import { startMoving } from './move-items.ts';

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

/** Scales the objects that a distance is pinned to until it has this length. This gives a scan its true size. */
export function calibrate(id: ItemId, length: number): void {
  const scene = currentScene();
  const { points } = valueIn(scene, 'measurements', id);
  const measured = measure(scene, { points });
  const nodes = points.flatMap(({ node }) => node ?? []);
  if (!('distance' in measured && measured.distance > 0 && nodes.length === 2)) {
    throw new DocumentError('Only a distance between two points on objects can set their size.');
  }
  if (!(length > 0)) throw new DocumentError('The true length must be above zero.');
  startMoving([...new Set(nodes)])({ factor: length / measured.distance, pivot: anchorInWorld(scene, points[0]) });
}
