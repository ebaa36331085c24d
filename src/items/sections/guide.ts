import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { transformOf } from '../../scene/item-transforms.ts';
import type { Item } from '../../scene/items.ts';
import { worldFromModel } from '../../scene/transform.ts';
import type { Guiding } from '../../viewport/guides.ts';
import { loop, paintLines, type Line } from '../../viewport/lines.ts';
import { SELECTION_COLOR } from '../../viewport/overlays/palette.ts';
import type { Workbench } from '../../workbench/workbench.ts';
import { boundsCutBy } from './actions.ts';
import type { Section } from './kind.ts';

/** In the plane's own axes: a rectangle a little larger than what it cuts. */
function edgesOf(workbench: Workbench, plane: Item<'sections'>): Line[] {
  const box = bounds.transform(boundsCutBy(workbench, plane.value), mat4.invert(worldFromModel(transformOf(plane))));
  if (bounds.isEmpty(box)) return [];
  const margin = 0.05 * bounds.longestSide(box);
  const [left, low, right, high] = [box.min[0] - margin, box.min[1] - margin, box.max[0] + margin, box.max[1] + margin];
  return loop([
    [left, low, 0],
    [right, low, 0],
    [right, high, 0],
    [left, high, 0],
  ]);
}

/** Only a selected plane shows. */
export function paintGuide({ workbench, shapes, camera, isSelected }: Guiding, value: Section): void {
  const plane = { list: 'sections', value } as const;
  if (isSelected) paintLines(shapes, camera, transformOf(plane), edgesOf(workbench, plane), [...SELECTION_COLOR, 0.9]);
}
