import type { z } from 'zod';
import type { Quat } from '../geometry/maths/quat.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import type { Anchor } from './schema/anchor.ts';

/** What the document, its edits and sharing need to know of a kind of item. Each kind has a folder in `src/items`. */
export interface ItemKind<Value> {
  readonly schema: z.ZodType<Value>;
  /** What messages call one. */
  readonly noun: string;
  /** How many a scene may hold. */
  readonly most: number;
  /** For a kind whose items have no `name` of their own. */
  nameOf?(value: Value): string;
  /** The key that is false while an item is switched off. Such an item is not shared. */
  readonly switchKey?: string;
  /** For a kind that the gizmo moves. */
  readonly transform?: { of(value: Value): Placing; patch(placing: Placing): Partial<Value> };
  /** For a kind that is pinned to points. An item is hidden, shared and deleted with the objects and parts that hold them. */
  readonly anchors?: { of(value: Value): readonly Anchor[]; patch(anchors: readonly Anchor[]): Partial<Value> };
  /** What else changes when the whole world is scaled. */
  scaledWithWorld?(value: Value, factor: number): Partial<Value>;
}

export interface Placing {
  readonly position: Vec3;
  readonly rotation: Quat;
}
