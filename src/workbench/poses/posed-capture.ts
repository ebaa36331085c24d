import { holdsPoses } from '../../formats/capture/recognise.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { describeUnplaced } from '../../ops/poses/unplaced.ts';
import { unzipped } from '../../ops/poses/zips.ts';
import type { Workbench } from '../workbench.ts';
import { findPoses, type PoseOptions } from './find-poses.ts';
import type { SearchMemory } from './results.ts';

const NAMES_PER_WARNING = 12;

export interface PosedCapture {
  /** Photos with their poses, as a fit reads them. */
  readonly files: readonly SourceFile[];
  /** Whether the poses were found here, and so have y down. */
  readonly isFound: boolean;
  readonly seconds: number;
  readonly warnings: readonly string[];
}

/** Unpacks a zip, and finds the poses of a capture that brings none. */
export async function posedCapture(
  workbench: Workbench,
  given: readonly SourceFile[],
  options: PoseOptions,
  memory?: SearchMemory,
): Promise<PosedCapture> {
  const files = await unzipped(given);
  if (holdsPoses(files)) return { files, isFound: false, seconds: 0, warnings: [] };
  const { model, images, masks, seconds, unplaced, warnings } = await findPoses(workbench, files, options, memory);
  return {
    files: [...model, ...images, ...masks],
    isFound: true,
    seconds,
    warnings: [...warnings, ...describeUnplaced(unplaced, NAMES_PER_WARNING)].map((warning) => `${warning}.`),
  };
}
