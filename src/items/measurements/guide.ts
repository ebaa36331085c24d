import { anchorInWorld } from '../../scene/anchors.ts';
import type { Guiding } from '../../viewport/guides.ts';
import { ACTIVE_COLOR, NEUTRAL_COLOR } from '../../viewport/overlays/palette.ts';
import { paintRuler } from '../../viewport/ruler.ts';
import type { Measurement } from './kind.ts';

export function paintGuide({ workbench, shapes, camera, isSelected }: Guiding, { points }: Measurement): void {
  const inWorld = points.map((anchor) => anchorInWorld(workbench.runtime, anchor));
  paintRuler(shapes, camera, inWorld, isSelected ? ACTIVE_COLOR : NEUTRAL_COLOR);
}
