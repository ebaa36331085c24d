import {
  DEFAULT_TRACE_SETTINGS,
  MAX_BOUNCES,
  MAX_SAMPLES,
  TONE_MAPS,
  type TraceSettings,
} from '../../geometry/rays/trace-settings.ts';
import { LIMITS } from '../../scene/schema/values.ts';
import type { Arguments } from '../arguments.ts';
import { UsageError } from '../errors.ts';

const { samples, bounces } = DEFAULT_TRACE_SETTINGS;

const SETTING_OPTIONS = {
  samples: { value: 'N', help: `Paths per pixel (default ${samples})` },
  bounces: { value: 'N', help: `How often light may scatter on its way; 0 is direct light (default ${bounces})` },
  aperture: { value: 'SHARE', help: "Depth of field: the lens's radius over the distance in focus, such as 0.02" },
  focus: { value: 'DISTANCE', help: 'The view depth in focus (default: what lies in the middle)' },
  shutter: { value: 'SECONDS', help: 'Motion blur: how long the shutter is open around --time' },
  ground: { help: 'Catch shadows on an unseen floor under the meshes, with +Y up' },
  'no-denoise': { help: 'Leave the noise in' },
  'tone-map': { value: 'NAME', help: 'neutral (the default), filmic or none' },
};

export const TRACE_OPTIONS = {
  mode: { value: 'MODE', help: 'raster (the default), or trace for the path tracer and the options below' },
  ...SETTING_OPTIONS,
};

/** The settings that were given, or nothing in raster mode. */
export function readTrace(args: Arguments<keyof typeof TRACE_OPTIONS>): Partial<TraceSettings> | undefined {
  if (args.choice('mode', ['raster', 'trace']) !== 'trace') {
    const given = (Object.keys(SETTING_OPTIONS) as (keyof typeof SETTING_OPTIONS)[]).find((name) => args.has(name));
    if (given) throw new UsageError(`--${given} needs --mode trace`);
    return undefined;
  }
  if (args.has('focus') && !args.has('aperture')) throw new UsageError('--focus needs --aperture');
  return {
    samples: args.integer('samples', { min: 1, max: MAX_SAMPLES }),
    bounces: args.integer('bounces', { min: 0, max: MAX_BOUNCES }),
    aperture: args.number('aperture', { min: 0, max: 1 }),
    focusDistance: args.number('focus', { min: 0, max: LIMITS.magnitude }),
    shutterSeconds: args.number('shutter', { min: 0, max: 1 }),
    ground: args.has('ground'),
    denoise: !args.has('no-denoise'),
    toneMap: args.choice('tone-map', TONE_MAPS),
  };
}
