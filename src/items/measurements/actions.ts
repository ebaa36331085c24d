import { longestSide } from '../../geometry/maths/bounds.ts';
import { circleThrough } from '../../geometry/measure/figures.ts';
import { sceneBounds, visibleNodes } from '../../runtime/node-bounds.ts';
import { anchorAt, anchorInWorld } from '../../scene/anchors.ts';
import { newId } from '../../scene/document.ts';
import { addItems } from '../../scene/edits.ts';
import { moveTogether } from '../../scene/item-transforms.ts';
import { describeItems, valueIn, type ItemId } from '../../scene/items.ts';
import { DocumentError } from '../../scene/parse.ts';
import type { Anchor } from '../../scene/schema/anchor.ts';
import { moveCapture, withCompanions } from '../../workbench/editing/move-capture.ts';
import type { Workbench } from '../../workbench/workbench.ts';
import { kindOfMeasurement, type Measurement } from './kind.ts';
import { measure } from './measure.ts';

/** Without a kind, two points measure a distance, and three the angle at the second. */
export function addMeasurement(workbench: Workbench, points: readonly Anchor[], kind?: Measurement['kind']): ItemId {
  if (kind === 'diameter' && points.length === 3 && !circleThrough(points.map(({ point }) => point)))
    throw new DocumentError('No circle goes through three points that lie on one line.');
  const anchors = points.map((point) => anchorAt(workbench.runtime, point));
  const measurement = { id: newId(), ...(kind && { kind }), points: anchors };
  const name = kindOfMeasurement(measurement);
  workbench.history.edit(
    `Measure ${name.startsWith('a') ? 'an' : 'a'} ${name}`,
    addItems('measurements', [measurement]),
  );
  return measurement.id;
}

/**
 * Scales the objects that a distance is pinned to until it has this length. This gives a scan its true size. Views, lights
 * and section planes go along, unless the other objects are larger and so are what those were placed by.
 */
export function calibrate(workbench: Workbench, id: ItemId, length: number): void {
  const scene = workbench.scene;
  const { points } = valueIn(scene, 'measurements', id);
  const measured = measure(workbench.runtime, { points });
  const nodes = points.flatMap(({ node }) => node ?? []);
  if (!('distance' in measured && measured.distance > 0 && nodes.length === 2)) {
    throw new DocumentError('Only a distance between two points on objects can set their size.');
  }
  if (!(length > 0)) throw new DocumentError('The true length must be above zero.');
  const motion = { factor: length / measured.distance, pivot: anchorInWorld(workbench.runtime, points[0]) };
  const pinned = [...new Set(nodes)];
  const scaled = withCompanions(
    workbench,
    pinned.map((node) => valueIn(scene, 'nodes', node)),
  );
  const label = `Scale ${describeItems(scene, pinned)}`;
  const others = visibleNodes(workbench.runtime).filter((node) => !scaled.includes(node));
  if (longestSide(sceneBounds(workbench.runtime, scaled)) >= longestSide(sceneBounds(workbench.runtime, others)))
    moveCapture(workbench, label, scaled, motion);
  else
    workbench.history.edit(
      label,
      moveTogether(
        scaled.map((value) => ({ list: 'nodes', value })),
        motion,
      ),
    );
}
