import type { Workbench } from '../workbench/workbench.ts';
import { inFrameOf } from '../controls/canvas-size.ts';
import { moveCamera } from './move-camera.ts';
import { orbit, pan, zoom } from '../controls/navigation.ts';
import type { Pointer, PointerTool } from './pointer-tool.ts';
import { moved, type Point } from '../controls/screen.ts';

const ARROWS: Partial<Record<string, Point>> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
const ZOOMS: Partial<Record<string, number>> = { '+': 0.8, '=': 0.8, '-': 1.25, _: 1.25 };
const STEP_PX = { usual: 20, fine: 2 };

/** While the canvas has the focus, keys move the camera, and Enter clicks in the middle of the picture. */
export function listenToKeys(
  workbench: Workbench,
  canvas: HTMLCanvasElement,
  tool: () => PointerTool,
  signal: AbortSignal,
): void {
  const middle = (shift: boolean): Pointer => {
    const at: Point = [canvas.clientWidth / 2, canvas.clientHeight / 2];
    return { at, inFrame: inFrameOf(canvas, at), coarse: false, shift, mod: false, alt: false };
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.defaultPrevented) return;
    const [arrow, factor] = [ARROWS[event.key], ZOOMS[event.key]];
    if (arrow) {
      const by = moved([0, 0], arrow, STEP_PX[event.altKey ? 'fine' : 'usual']);
      moveCamera(workbench, (pose) => (event.shiftKey ? pan(pose, by, canvas.clientHeight) : orbit(pose, by)));
    } else if (factor) moveCamera(workbench, (pose) => zoom(pose, factor, [0, 0], canvas.clientHeight));
    else if (event.key === 'Enter') tool().click?.(middle(event.shiftKey));
    else return;
    event.preventDefault();
    showSight(true);
  };
  // Not `:focus-visible`, which any shortcut after a click would turn on.
  const showSight = (shown: boolean): void => void canvas.toggleAttribute('data-keyboard', shown);
  canvas.addEventListener('keydown', onKeyDown, { signal });
  canvas.addEventListener('focus', () => showSight(canvas.matches(':focus-visible')), { signal });
  for (const type of ['blur', 'pointerdown']) canvas.addEventListener(type, () => showSight(false), { signal });
}
