import type { Scene } from '../../scene/document.ts';
import { findIn } from '../../scene/items.ts';
import type { Anchor } from '../../scene/schema/anchor.ts';

export function pinnedTo(scene: Scene, anchors: readonly Anchor[]): [string, string] {
  const names = anchors.map(({ node }) => findIn(scene, 'nodes', node)?.name ?? 'The world');
  return ['Pinned to', [...new Set(names)].join(', ')];
}
