import { ACTIVE_COLOR, AXIS_COLORS, NEUTRAL_COLOR } from '../overlays/palette.ts';
import type { Rgba, Shapes } from '../overlays/shapes.ts';
import { direction, moved, type Point } from '../../controls/screen.ts';
import type { Handle } from './handles.ts';

const LINE_PX = 2.25;
const HALO: Rgba = [0, 0, 0, 0.25];

/** `growPx` widens every part, for the halo that keeps a handle visible on its own colour. */
function paintHandle(shapes: Shapes, { kind, outline }: Handle, color: Rgba, growPx: number): void {
  const widthPx = LINE_PX + 2 * growPx;
  if (kind === 'dot') return shapes.disc(outline[0], 5.5 + growPx, color);
  if (kind === 'ring') return shapes.stroke(outline, widthPx, color);
  if (kind === 'plane') {
    shapes.polygon(outline, [color[0], color[1], color[2], 0.4 * color[3]]);
    outline.forEach((corner, i) => shapes.stroke([corner, outline[(i + 1) % 4]], 1.25 + growPx, color));
    return;
  }
  const [tail, tip] = outline;
  const [x, y] = direction(tail, tip);
  const nearTip = (alongPx: number, asidePx: number): Point => moved(moved(tip, [x, y], alongPx), [-y, x], asidePx);
  shapes.stroke([tail, nearTip(kind === 'arrow' ? -8 : -4, 0)], widthPx, color);
  const half = 4.5 + growPx;
  const head =
    kind === 'arrow'
      ? [
          nearTip(6 + 2.5 * growPx, 0),
          nearTip(-8 - growPx, 5.5 + 1.5 * growPx),
          nearTip(-8 - growPx, -5.5 - 1.5 * growPx),
        ]
      : [nearTip(half, half), nearTip(-half, half), nearTip(-half, -half), nearTip(half, -half)];
  shapes.polygon(head, color);
}

export function paintHandles(shapes: Shapes, handles: readonly Handle[], isActive: (handle: Handle) => boolean): void {
  for (const handle of handles) paintHandle(shapes, handle, HALO, 1);
  for (const handle of handles) {
    const resting = handle.axis === undefined ? NEUTRAL_COLOR : AXIS_COLORS[handle.axis];
    paintHandle(shapes, handle, [...(isActive(handle) ? ACTIVE_COLOR : resting), 1], 0);
  }
}
