import { clamp } from '../../geometry/maths/clamp.ts';
import type { Arguments, OptionSpec } from '../arguments.ts';

const MAX_JOBS = 10_000;
const MOST_BY_DEFAULT = 256;

/** Each job opens the scene anew, so it should have some seconds of work on a good GPU: so many paths, or pixels to compress. */
const [PATHS_PER_JOB, PIXELS_PER_JOB] = [2 ** 30, 2 ** 27];

export const jobsOption = (pieces: string): OptionSpec => ({
  value: 'N',
  help: `Cut the work into so many jobs, by ${pieces} (default: by its size on a queue, and otherwise 1)`,
});

export const readJobs = (args: Arguments<'jobs'>): number | undefined =>
  args.integer('jobs', { min: 1, max: MAX_JOBS });

/** It does not depend on the number of workers, so that a second run cuts the work as the first did. */
export const defaultJobs = (pixels: number, samples: number | undefined): number =>
  clamp(Math.ceil(pixels / PIXELS_PER_JOB + (pixels * (samples ?? 0)) / PATHS_PER_JOB), 1, MOST_BY_DEFAULT);
