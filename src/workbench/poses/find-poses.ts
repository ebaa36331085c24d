import { captureName } from '../../formats/capture/recognise.ts';
import { DEFAULT_FEATURES, FEATURE_RANGE } from '../../geometry/captures/features.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { videosAmong } from '../../ops/poses/sources.ts';
import { PoseTeam } from '../../ops/poses/team.ts';
import { splitJob } from '../../runtime/jobs.ts';
import type { Workbench } from '../workbench.ts';
import type { FoundPoses, PoseMessage, SearchMemory } from './results.ts';
import { searchPoses } from './search.ts';

export interface PoseOptions {
  /** What messages call the capture. By default it has the name of its file or its folder. */
  readonly name?: string;
  /** The most features that are kept of one photo. */
  readonly features?: number;
  readonly signal?: AbortSignal;
  readonly onMessage?: (message: PoseMessage) => void;
}

export interface PoseReport extends FoundPoses {
  readonly seconds: number;
}

/** Finds the cameras of bare photos, of a zip of them or of a video, as a job. It leaves the scene as it is. */
export async function findPoses(
  workbench: Workbench,
  files: readonly SourceFile[],
  options: PoseOptions = {},
  memory?: SearchMemory,
): Promise<PoseReport> {
  const { name = captureName(files), features = DEFAULT_FEATURES } = options;
  const [fewest, most] = FEATURE_RANGE;
  if (!Number.isInteger(features) || features < fewest || features > most)
    throw new RangeError(`features must be a whole number from ${fewest} to ${most}.`);
  const work = async (context: JobContext): Promise<PoseReport> => {
    const [startMs, { gpu }, { signal }] = [performance.now(), await workbench.runtime.engine(), context];
    const [reading, finding, matching, mapping] = splitJob(context, [videosAmong(files).length > 0 ? 3 : 0, 2, 3, 3]);
    const steps = { reading, features: finding, matching, mapping };
    const onMessage = (message: PoseMessage): void => {
      if (message.kind === 'progress') steps[message.stage].onProgress(message.share);
      options.onMessage?.(message);
    };
    const team = new PoseTeam(signal);
    try {
      const found = await searchPoses(files, { gpu, team, features, signal, onMessage, memory });
      return { ...found, seconds: (performance.now() - startMs) / 1000 };
    } finally {
      team.release();
    }
  };
  return workbench.jobs.run(`Finding the poses of ${name}`, work, { signal: options.signal, subject: name });
}
