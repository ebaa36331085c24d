import { Box, Boxes, Folder, Locate, type LucideIcon } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import * as bounds from '../geometry/maths/bounds.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import type { Model } from '../geometry/models/model.ts';
import { partBounds } from '../geometry/models/part-sizes.ts';
import type { PartId } from '../geometry/models/parts.ts';
import type { Item, ListName } from '../scene/items.ts';
import type { SessionState } from '../workbench/session.ts';
import { kindOf } from './contents.ts';

/** A button that stands for an item in the picture. */
export interface Pin {
  /** For its style. */
  readonly kind: string;
  readonly point: Vec3;
  readonly label?: string;
  readonly face: ReactNode;
  /** Shown on a card while the item is selected. */
  readonly text?: string;
}

/** How the page shows a kind of item. The `look.tsx` of each folder of `src/items` exports one as `LOOK`. */
export interface ItemLook<Value> {
  icon(value: Value): LucideIcon;
  /** Follows its name in the Scene list. */
  detail?(value: Value): string;
  /** `index` counts the items of its kind. */
  pin?(value: Value, index: number): Pin | undefined;
  /** Its entries in the Add menu. */
  readonly additions?: readonly { readonly label: string; readonly icon: LucideIcon; add(this: void): unknown }[];
  readonly Inspector: ComponentType<{ value: Value }>;
}

const LOOKS = import.meta.glob<ItemLook<Item['value']>>('../items/*/look.tsx', { eager: true, import: 'LOOK' });

/** Undefined for objects, groups and saved views, which the page shows in ways of their own. */
export const lookOf = (list: ListName): ItemLook<Item['value']> | undefined => LOOKS[`../items/${list}/look.tsx`];

export function iconOf({ list, value }: Item, assets: SessionState['assets']): LucideIcon {
  return list === 'nodes' ? kindOf(assets[value.asset]).icon : (lookOf(list)?.icon(value) ?? Folder);
}

export function partIcon(model: Model, id: PartId): LucideIcon {
  if (bounds.isEmpty(partBounds(model, id))) return Locate;
  return model.parts[id].end > id + 1 ? Boxes : Box;
}
