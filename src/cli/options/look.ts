import type { TraceSettings } from '../../geometry/rays/trace-settings.ts';
import { SPLAT_FILTERS } from '../../geometry/splats/splat-display.ts';
import type { Arguments } from '../arguments.ts';
import { readTime, TIME_OPTION } from './time.ts';
import { readTrace, TRACE_OPTIONS } from './trace.ts';

/** Of the commands that draw a picture or a video. */
export const LOOK_OPTIONS = {
  exposure: { value: 'STOPS', help: 'Brightens meshes, or below 0 darkens them' },
  filter: { value: 'NAME', help: "The splats' filter: auto (as each file says), classic, antialiased or mip" },
  'as-in-page': { help: 'Add the shadows, ambient occlusion and edge lines that the page shows' },
  time: TIME_OPTION,
  ...TRACE_OPTIONS,
};

export interface Look {
  readonly mode: 'raster' | 'trace';
  readonly trace?: Partial<TraceSettings>;
  readonly exposure?: number;
  readonly splatFilter?: (typeof SPLAT_FILTERS)[number];
  readonly asInPage: boolean;
  readonly seconds?: number;
  /** A background was asked for, so a panorama only lights the scene. */
  readonly hasBackground: boolean;
}

export function readLook(args: Arguments<keyof typeof LOOK_OPTIONS | 'background'>): Look {
  const trace = readTrace(args);
  return {
    mode: trace ? 'trace' : 'raster',
    trace,
    exposure: args.number('exposure', { min: -16, max: 16 }),
    splatFilter: args.choice('filter', SPLAT_FILTERS),
    asInPage: args.has('as-in-page'),
    seconds: readTime(args),
    hasBackground: args.has('background'),
  };
}
