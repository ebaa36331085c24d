import type { SplatStream } from '../../geometry/splats/splats.ts';
import type { SplatFormat } from '../export-formats.ts';

/** A set with a palette of its own is written by itself, since finding a common palette loses colour. */
export function filesWorthOf(streams: readonly SplatStream[], format: SplatFormat): SplatStream[][] {
  const isAlone = ({ shPalette }: SplatStream): boolean => format === 'sog' && !!shPalette;
  const joined = [false, true].map((filtered) =>
    streams.filter((stream) => !isAlone(stream) && !!stream.antialiased === filtered),
  );
  return [...streams.filter(isAlone).map((stream) => [stream]), ...joined].filter(({ length }) => length > 0);
}
