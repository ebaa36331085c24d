import { clamp } from '../geometry/maths/clamp.ts';
import { inFrameOf } from './canvas-size.ts';
import { difference, distance, moved, type Point } from './screen.ts';

/** What a pressed pointer is doing. */
export interface Drag {
  move(to: Point, by: Point, pointer: Pointer): void;
  /** `cancelled` if a second finger or the browser took the pointer away. */
  end?(cancelled: boolean): void;
}

export interface Pointer {
  readonly at: Point;
  /** The same place in the frame's own pixels, as `pick` takes it. */
  readonly inFrame: Point;
  /** A finger, which needs larger targets. */
  readonly coarse: boolean;
  readonly shift: boolean;
  /** Control, or Command on a Mac. */
  readonly mod: boolean;
  readonly alt: boolean;
}

/** Gets the first button and the first finger before the camera does. */
export interface PointerHandler {
  /** In CSS. */
  readonly cursor?: string;
  /** `undefined` once the pointer has left. */
  hover?(pointer: Pointer | undefined): void;
  /** Returns nothing to leave the drag to the camera; only then can the press be a click. */
  grab?(pointer: Pointer): Drag | undefined;
  click?(pointer: Pointer): void;
  doubleClick?(pointer: Pointer): void;
}

/** How the camera answers what no tool takes. Lengths are in CSS pixels. */
export interface Steering {
  /** For a button of the mouse, or one finger. */
  drag(button: number, start: Pointer): Drag;
  pan(by: Point): void;
  /** A factor under 1 comes closer. */
  zoom(factor: number, fromCentre: Point): void;
}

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
  canvas: HTMLCanvasElement,
  tool: () => PointerHandler,
  steering: Steering,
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
  const zoomAt = (at: Point, factor: number): void =>
    steering.zoom(factor, difference(at, [canvas.clientWidth / 2, canvas.clientHeight / 2]));

  /** One of two fingers has moved: the point between them pans, and their spread zooms. */
  function pinch(from: Point, to: Point, other: Point): void {
    steering.pan(moved([0, 0], difference(to, from), 0.5));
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
      other.drag = steering.drag(event.button, start);
      other.dragging = true;
    }
    const drag = grabbed ?? steering.drag(event.button, start);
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
    if (event.shiftKey) return steering.pan(difference([0, 0], scrolled));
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
