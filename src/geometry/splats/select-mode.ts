import * as masks from './mask.ts';
import type { Mask } from './mask.ts';

/** How the splats that a tool meets join the selection. */
export const SELECT_MODES = ['replace', 'add', 'subtract', 'intersect'] as const;

export type SelectMode = (typeof SELECT_MODES)[number];

export function joinSelection(selection: Mask | undefined, hits: Mask, mode: SelectMode): Mask {
  const before = selection ?? masks.empty(hits.count);
  if (mode === 'add') return masks.union(before, hits);
  if (mode === 'subtract') return masks.without(before, hits);
  return mode === 'intersect' ? masks.intersection(before, hits) : hits;
}
