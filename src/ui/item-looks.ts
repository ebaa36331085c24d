import {
  Bookmark,
  Box,
  Boxes,
  DraftingCompass,
  Folder,
  Lightbulb,
  Locate,
  MessageSquareText,
  Ruler,
  Slice,
  Spotlight,
  Sun,
  type LucideIcon,
} from 'lucide-react';
import * as bounds from '../geometry/maths/bounds.ts';
import type { Model } from '../geometry/models/model.ts';
import { partBounds } from '../geometry/models/part-sizes.ts';
import type { PartId } from '../geometry/models/parts.ts';
import { measure } from '../scene/anchors.ts';
import type { Scene } from '../scene/document.ts';
import type { Item } from '../scene/items.ts';
import type { Measurement } from '../scene/schema/annotations.ts';
import type { SceneLight } from '../scene/schema/lighting.ts';
import type { SessionState } from '../workbench/session.ts';
import { kindOf } from './contents.ts';
import { formatLength } from './format.ts';
import { workbench } from './page-workbench.ts';

export const LIGHT_KINDS: readonly SceneLight['kind'][] = ['sun', 'point', 'spot'];
export const LIGHT_ICONS: Readonly<Record<SceneLight['kind'], LucideIcon>> = {
  sun: Sun,
  point: Lightbulb,
  spot: Spotlight,
};

export function iconOf({ list, value }: Item, assets: SessionState['assets']): LucideIcon {
  if (list === 'nodes') return kindOf(assets[value.asset]).icon;
  if (list === 'lights') return LIGHT_ICONS[value.kind];
  if (list === 'measurements') return value.points.length === 2 ? Ruler : DraftingCompass;
  return { groups: Folder, sections: Slice, notes: MessageSquareText, savedViews: Bookmark }[list];
}

/** Such as "1.25 m" or "90°". */
export function formatMeasurement(scene: Scene, measurement: Measurement): string {
  const measured = measure({ scene, models: workbench.runtime.models }, measurement);
  return 'distance' in measured
    ? formatLength(measured.distance, scene.unit)
    : `${Number(measured.degrees.toFixed(1))}°`;
}

export function partIcon(model: Model, id: PartId): LucideIcon {
  if (bounds.isEmpty(partBounds(model, id))) return Locate;
  return model.parts[id].end > id + 1 ? Boxes : Box;
}
