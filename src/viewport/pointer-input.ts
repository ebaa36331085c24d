import { clamp } from '../geometry/maths/clamp.ts';
import type { Workbench } from '../workbench/workbench.ts';
import { inFrameOf } from './canvas-size.ts';
import { flyByKeys } from './flight.ts';
import { moveCamera } from './move-camera.ts';
import { look, orbit, pan, zoom } from './navigation.ts';
import type { Drag, Pointer, PointerTool } from './pointer-tool.ts';
import { difference, distance, moved, type Point } from './screen.ts';

/** A press that strays no further than this is a click. */
const CLICK_SLOP_PX = { fine: 4, coarse: 10 };
/** By `WheelEvent.deltaMode`: pixels, lines, pages. */
const WHEEL_UNIT_PX = [1, 32, 400];
/** Browsers report a pinch on a trackpad as a wheel with Control held, in much smaller steps. */
const ZOOM_PER_PX = { wheel: 0.0016, pinch: 0.01 };
const MAX_ZOOM_STEP = 0.4;

interface Press {
  readonly start: Pointer;
  drag: Drag;
  /** Where the drag has got to. It stays at the start until the pointer leaves the slop. */
  at: Point;
  dragging: boolean;
  readonly clicks: boolean;
}

/** Turns mouse, trackpad, pen and touch into camera moves and calls of the current tool, until `signal` aborts. */
export function listenToPointers(
  workbench: Workbench,
  canvas: HTMLCanvasElement,
  tool: () => PointerTool,
  onMenu: (pointer: Pointer) => void,
  signal: AbortSignal,
): void {
  const presses = new Map<number, Press>();

  const pointOf = (event: MouseEvent): Point => {
    const { left, top } = canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  const pointerOf = (event: MouseEvent): Pointer => {
    const at = pointOf(event);
    return {
      at,
      inFrame: inFrameOf(canvas, at),
      coarse: event instanceof PointerEvent && event.pointerType === 'touch',
      shift: event.shiftKey,
      mod: event.ctrlKey || event.metaKey,
      alt: event.altKey,
    };
  };
  const hover = (pointer: Pointer | undefined): void => {
    tool().hover?.(pointer);
    canvas.style.cursor = tool().cursor ?? '';
  };
  const panBy = (by: Point): void => moveCamera(workbench, (pose) => pan(pose, by, canvas.clientHeight));
  const zoomAt = (at: Point, factor: number): void => {
    const fromCentre = difference(at, [canvas.clientWidth / 2, canvas.clientHeight / 2]);
    moveCamera(workbench, (pose) => zoom(pose, factor, fromCentre, canvas.clientHeight));
  };

  function cameraDrag(event: PointerEvent): Drag {
    const { button, shiftKey } = event;
    if (button === 2) {
      const [flight, before] = [new AbortController(), workbench.session.getState().camera];
      flyByKeys(workbench, AbortSignal.any([signal, flight.signal]));
      const end = (cancelled: boolean): void => {
        flight.abort();
        if (!cancelled && workbench.session.getState().camera === before) onMenu(pointerOf(event));
      };
      return { move: (_, by) => moveCamera(workbench, (pose) => look(pose, by)), end };
    }
    if (button === 1 || shiftKey) return { move: (_, by) => panBy(by) };
    return { move: (_, by) => moveCamera(workbench, (pose) => orbit(pose, by)) };
  }

  /** One of two fingers has moved: the point between them pans, and their spread zooms. */
  function pinch(from: Point, to: Point, other: Point): void {
    panBy(moved([0, 0], difference(to, from), 0.5));
    zoomAt(moved(other, difference(to, other), 0.5), (distance(from, other) || 1) / (distance(to, other) || 1));
  }

  function onDown(event: PointerEvent): void {
    if (event.button > 2) return;
    // The middle button would start the browser's own scrolling.
    if (event.button === 1) event.preventDefault();
    canvas.setPointerCapture(event.pointerId);
    const start = pointerOf(event);
    const primary = event.button === 0 && presses.size === 0;
    const grabbed = primary ? tool().grab?.(start) : undefined;
    // A second finger takes the first from whatever it held.
    for (const other of presses.values()) {
      other.drag.end?.(true);
      other.drag = cameraDrag(event);
      other.dragging = true;
    }
    const drag = grabbed ?? cameraDrag(event);
    presses.set(event.pointerId, {
      start,
      at: start.at,
      drag,
      dragging: presses.size > 0,
      clicks: primary && !grabbed,
    });
  }

  function onMove(event: PointerEvent): void {
    const to = pointOf(event);
    const press = presses.get(event.pointerId);
    if (!press) return hover(pointerOf(event));
    press.dragging ||= distance(press.start.at, to) > CLICK_SLOP_PX[press.start.coarse ? 'coarse' : 'fine'];
    if (!press.dragging) return;
    const other = [...presses.values()].find((each) => each !== press);
    if (other) pinch(press.at, to, other.at);
    else press.drag.move(to, difference(to, press.at), pointerOf(event));
    press.at = to;
  }

  function onEnd(event: PointerEvent): void {
    const press = presses.get(event.pointerId);
    if (!press) return;
    presses.delete(event.pointerId);
    press.drag.end?.(event.type !== 'pointerup');
    if (event.type === 'pointerup' && press.clicks && !press.dragging) tool().click?.(press.start);
  }

  function onWheel(event: WheelEvent): void {
    event.preventDefault();
    const scrolled = moved([0, 0], [event.deltaX, event.deltaY], WHEEL_UNIT_PX[event.deltaMode]);
    if (event.shiftKey) return panBy(difference([0, 0], scrolled));
    const step = scrolled[1] * ZOOM_PER_PX[event.ctrlKey ? 'pinch' : 'wheel'];
    zoomAt(pointOf(event), Math.exp(clamp(step, -MAX_ZOOM_STEP, MAX_ZOOM_STEP)));
  }

  canvas.addEventListener('pointerdown', onDown, { signal });
  canvas.addEventListener('pointermove', onMove, { signal });
  for (const type of ['pointerup', 'pointercancel', 'lostpointercapture'] as const) {
    canvas.addEventListener(type, onEnd, { signal });
  }
  canvas.addEventListener('pointerleave', () => hover(undefined), { signal });
  canvas.addEventListener('dblclick', (event) => tool().doubleClick?.(pointerOf(event)), { signal });
  canvas.addEventListener('wheel', onWheel, { signal, passive: false });
  canvas.addEventListener('contextmenu', (event) => event.preventDefault(), { signal });
}
