import type { SourceFile } from '../../geometry/work/source-file.ts';
import { runInWorker } from '../worker/pool.ts';
import type { SampleId } from './generators.ts';

export interface Sample {
  readonly id: SampleId;
  readonly title: string;
  readonly description: string;
  /** Generates the files in a worker. They open like any drop. */
  create(): Promise<SourceFile[]>;
}

const sample = (id: SampleId, title: string, description: string): Sample => ({
  id,
  title,
  description,
  create: async () => [await runInWorker('sample', id)],
});

export const SAMPLES: readonly Sample[] = [
  sample('water-lily', 'Water lily', '150,000 splats whose colour shifts with the view'),
  sample('material-study', 'Material study', 'Metals, glazes and stone in one glTF'),
  sample('ammonite-scan', 'Ammonite scan', 'A noisy mesh with holes, ready to repair'),
];
