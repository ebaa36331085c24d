import { create } from 'zustand';
import type { Size } from '../../geometry/pictures/raster-image.ts';
import { decibels } from '../../geometry/pictures/spectrum-settings.ts';

/** What one sample of the source measures. */
export interface Scale {
  readonly unit: string;
  readonly spacing: number;
}

export const PIXELS: Scale = { unit: 'px', spacing: 1 };

/** In cycles per sample, with y down. */
export interface Frequency {
  readonly fx: number;
  readonly fy: number;
}

/** What the pointer is on: a bin of the picture, or a ring of a plot. */
export interface Probe {
  /** In cycles per sample. */
  readonly frequency: number;
  readonly bin?: Frequency;
}

/** The picture, the plots and the read-out all follow it. */
export const useProbe = create<{ readonly probe?: Probe }>(() => ({}));
export const setProbe = (probe: Probe | undefined): void => useProbe.setState({ probe });

/** Frequencies to ring in the picture, each with its mirror image. */
export const useMarks = create<{ readonly marks?: readonly Frequency[] }>(() => ({}));

export function probeAt({ fx, fy }: Frequency, { width, height }: Size): Probe {
  const bin = { fx: Math.round(fx * width) / width, fy: Math.round(fy * height) / height };
  return { frequency: Math.hypot(bin.fx, bin.fy), bin };
}

/** With a true minus sign. */
export const signed = (value: number | string): string => String(value).replace('-', '−');
export const short = (value: number): string => signed(Number(value.toPrecision(3)));

export const levelText = (power: number | undefined): string =>
  power ? `${signed(decibels(power).toFixed(1))} dB` : '–';

/** Of a wave's direction, anticlockwise from the horizontal, from 0 up to 180. */
export const angleText = ({ fx, fy }: Frequency): string =>
  `${(((Math.atan2(-fy, fx) * 180) / Math.PI + 360) % 180).toFixed(1)}°`;

/** `value` is the bin's real and imaginary part. A ring has a mean power instead. */
export function probeFacts(
  { frequency, bin }: Probe,
  { unit, spacing }: Scale,
  { value, ringPower }: { value?: ArrayLike<number>; ringPower?: number },
): [string, string][] {
  const wave: [string, string][] = [
    ['Frequency', `${short(frequency / spacing)} cycles/${unit}`],
    ['Wavelength', frequency > 0 ? `${short(spacing / frequency)} ${unit}` : '–'],
  ];
  if (!bin) return ringPower === undefined ? wave : [...wave, ['Ring power', levelText(ringPower)]];
  const power = value && value[0] ** 2 + value[1] ** 2;
  return [
    ...wave,
    ['Angle', frequency > 0 ? angleText(bin) : '–'],
    ['Power', levelText(power)],
    ['Phase', power ? `${signed(Math.round((Math.atan2(value[1], value[0]) * 180) / Math.PI))}°` : '–'],
  ];
}
