import { clamp } from '../../geometry/maths/clamp.ts';
import type { SpectrumZoom } from '../../workbench/spectrum/store.ts';
import type { Frequency } from './probe.ts';

/** From 0 to 1, from the picture's top left corner. */
export type Point = readonly [x: number, y: number];

export const MAX_ZOOM = 64;

export const frequencyAt = ({ fx, fy, factor }: SpectrumZoom, [x, y]: Point): Frequency => ({
  fx: clamp(fx + (x - 0.5) / factor, -0.5, 0.5),
  fy: clamp(fy + (y - 0.5) / factor, -0.5, 0.5),
});

/** Moves the picture by so much of its side, as far as its border allows. */
export function panned({ fx, fy, factor }: SpectrumZoom, [right, down]: Point): SpectrumZoom {
  const reach = 0.5 - 0.5 / factor;
  return { fx: clamp(fx - right / factor, -reach, reach), fy: clamp(fy - down / factor, -reach, reach), factor };
}

export function zoomed(zoom: SpectrumZoom, times: number, about: Point = [0.5, 0.5]): SpectrumZoom {
  const factor = clamp(zoom.factor * times, 1, MAX_ZOOM);
  return panned({ ...frequencyAt(zoom, about), factor }, [about[0] - 0.5, about[1] - 0.5]);
}
