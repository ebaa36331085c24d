import type { SpectrumReading } from '../../workbench/spectrum-store.ts';

/** What the pointer is on: a bin of the picture, or a ring of the plot, which has no angle. */
export interface Probe {
  /** In cycles per pixel. */
  readonly frequency: number;
  /** Of the wave's direction, anticlockwise from the horizontal, from 0 up to 180. */
  readonly degrees?: number;
}

/** The bin at a point of the picture, given from 0 to 1 from its top left corner. */
export function probeAt(x: number, y: number, { width, height }: Pick<SpectrumReading, 'width' | 'height'>): Probe {
  const right = Math.round((x - 0.5) * width) / width;
  const up = Math.round((0.5 - y) * height) / height;
  const frequency = Math.hypot(right, up);
  return frequency === 0
    ? { frequency }
    : { frequency, degrees: ((Math.atan2(up, right) * 180) / Math.PI + 180) % 180 };
}

/** None in the picture's corners, which lie outside the last ring. */
export function ringOf({ frequency }: Probe, { width, height, power }: SpectrumReading): number | undefined {
  const ring = Math.round(frequency * Math.min(width, height));
  return ring < power.length ? ring : undefined;
}

export const decibels = (power: number): number => 10 * Math.log10(power);

/** With a true minus sign. */
export const signed = (value: number | string): string => String(value).replace('-', '−');

export function probeFacts(probe: Probe | undefined, reading: SpectrumReading | undefined): [string, string][] {
  const ring = probe && reading && ringOf(probe, reading);
  const db = reading && ring !== undefined ? decibels(reading.power[ring]) : NaN;
  return [
    ['Frequency', probe ? `${Number(probe.frequency.toPrecision(3))} cycles/px` : '–'],
    ['Wavelength', probe?.frequency ? `${Number((1 / probe.frequency).toPrecision(3))} px` : '–'],
    ['Angle', probe?.degrees === undefined ? '–' : `${probe.degrees.toFixed(1)}°`],
    ['Ring power', Number.isFinite(db) ? `${signed(db.toFixed(1))} dB` : '–'],
  ];
}
