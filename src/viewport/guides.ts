import type { Camera } from '../geometry/cameras/camera.ts';
import { anchorsAreShown } from '../scene/anchors.ts';
import { KIND_NAMES } from '../scene/item-kinds.ts';
import { itemsIn, type Item } from '../scene/items.ts';
import type { Workbench } from '../workbench/workbench.ts';
import type { Shapes } from './overlays/shapes.ts';

/** What the `paintGuide` of a kind's `guide.ts` is given, besides the item. */
export interface Guiding {
  readonly workbench: Workbench;
  readonly shapes: Shapes;
  readonly camera: Camera;
  readonly isSelected: boolean;
}

type PaintGuide = (guiding: Guiding, value: Item['value']) => void;

const GUIDES = import.meta.glob<PaintGuide>('../items/*/guide.ts', { eager: true, import: 'paintGuide' });

/** The lines that stand for items in the picture, such as a light's beam. Their labels and icons belong to the page. */
export function paintGuides(workbench: Workbench, shapes: Shapes, camera: Camera): void {
  const { selection, overlays } = workbench.session.getState();
  const selected = new Set(selection);
  for (const item of itemsIn(workbench.scene, KIND_NAMES)) {
    const isSelected = selected.has(item.value.id);
    if (!(overlays.annotations || isSelected) || !anchorsAreShown(workbench.runtime, item)) continue;
    GUIDES[`../items/${item.list}/guide.ts`]?.({ workbench, shapes, camera, isSelected }, item.value);
  }
}
