import { MAX_TIMELINE_SECONDS } from '../../geometry/animation/rig.ts';
import type { Arguments } from '../arguments.ts';

export const TIME_OPTION = { value: 'SECONDS', help: 'Pose animated models at this time; by default they are at rest' };

export const readTime = (args: Arguments<'time'>): number | undefined =>
  args.number('time', { min: 0, max: MAX_TIMELINE_SECONDS });
