import type { Point } from './screen.ts';

const inDevicePx = (side: number): number => Math.max(1, Math.round(side * devicePixelRatio));

/** A point in the pixels of a full frame. The canvas's own size will not do: it shrinks while the camera moves. */
export function inFrameOf(canvas: HTMLCanvasElement, [x, y]: Point): Point {
  const { width, height } = canvas.getBoundingClientRect();
  return [(x * inDevicePx(width)) / width, (y * inDevicePx(height)) / height];
}

/** Reports the canvas's size in device pixels, now and whenever its box or the screen's pixel ratio changes. */
export function watchCanvasSize(
  canvas: HTMLCanvasElement,
  report: (widthPx: number, heightPx: number) => void,
  signal: AbortSignal,
): void {
  const measure = (): void => {
    const { width, height } = canvas.getBoundingClientRect();
    report(inDevicePx(width), inDevicePx(height));
  };
  // A media query names one ratio, so each change needs a new one.
  const watchRatio = (): void => {
    measure();
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', watchRatio, { signal, once: true });
  };
  const observer = new ResizeObserver(measure);
  observer.observe(canvas);
  signal.addEventListener('abort', () => observer.disconnect());
  watchRatio();
}
