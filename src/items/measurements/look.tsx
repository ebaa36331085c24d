import { DraftingCompass, Ruler } from 'lucide-react';
import { lazy } from 'react';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { anchorInWorld } from '../../scene/anchors.ts';
import type { ItemLook } from '../../ui/item-looks.ts';
import { workbench } from '../../ui/page-workbench.ts';
import type { Measurement } from './kind.ts';
import { formatMeasurement } from './wording.tsx';

export const LOOK: ItemLook<Measurement> = {
  icon: ({ points }) => (points.length === 2 ? Ruler : DraftingCompass),
  detail: (value) => formatMeasurement(workbench.scene, value),
  pin(value) {
    const [first, second, third] = value.points.map((anchor) => anchorInWorld(workbench.runtime, anchor));
    const point = third ? second : vec3.scale(vec3.add(first, second), 0.5);
    return { kind: 'measurement', point, face: formatMeasurement(workbench.scene, value) };
  },
  Inspector: lazy(() => import('./inspector.tsx')),
};
