import type { SourceFile } from '../../geometry/work/source-file.ts';

/** Each gives the same bytes every time, so a sample in a link or a saved scene is stored once. */
export const GENERATORS = {
  'water-lily': async (): Promise<SourceFile> => (await import('./splat-bloom.ts')).splatBloom(),
  'material-study': async (): Promise<SourceFile> => (await import('./material-study.ts')).materialStudy(),
  'ammonite-scan': async (): Promise<SourceFile> => (await import('./rough-scan.ts')).roughScan(),
};

export type SampleId = keyof typeof GENERATORS;
