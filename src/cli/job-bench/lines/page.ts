import { COMPARING_JOBS } from './comparing.ts';
import { EDITING_JOBS } from './editing.ts';
import { FILE_JOBS } from './files.ts';
import { HEAVY_JOBS } from './heavy.ts';
import { PART_JOBS } from './parts.ts';
import { PRINTING_JOBS } from './printing.ts';
import { SPLAT_JOBS } from './splats.ts';
import { VIEWING_JOBS } from './viewing.ts';
import { VISITING_JOBS } from './visiting.ts';

export const PAGE_JOBS = [
  ...HEAVY_JOBS,
  ...FILE_JOBS,
  ...EDITING_JOBS,
  ...PART_JOBS,
  ...SPLAT_JOBS,
  ...VIEWING_JOBS,
  ...VISITING_JOBS,
  ...COMPARING_JOBS,
  ...PRINTING_JOBS,
];
