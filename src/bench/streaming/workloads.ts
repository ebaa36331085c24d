import type { CameraPose } from '../../scene/document.ts';
import type { Corpus } from '../corpus.ts';
import type { Workload } from '../workload.ts';
import { measureFlight } from './flight.ts';
import { measureRace, type HoldLine } from './race.ts';
import { poseOf } from './stage.ts';

export interface StreamedScenes {
  /** Of the `lod-meta.json` of the garden, and of that of thirty gardens. */
  readonly garden?: string;
  readonly gardens?: string;
  readonly holdLine: HoldLine;
}

const referencePoses = async (corpus: Corpus): Promise<CameraPose[]> =>
  (await corpus.cameras('references/garden/cameras.json')).map(poseOf);

/** None for a scene that is not given. */
export function streamWorkloads({ garden, gardens, holdLine }: StreamedScenes): Workload[] {
  const line = (name: string, url: string | undefined, measure: typeof measureFlight): Workload[] =>
    url ? [{ name, runOnCorpus: async (_, corpus) => measure(url, await referencePoses(corpus)) }] : [];
  return [
    ...[0, 1, 2, 3].flatMap((view) =>
      line(`stream/first-view/${view}`, garden, (url, poses) => measureRace(url, poses[view], holdLine)),
    ),
    ...line('stream/flight/default-limits', gardens, (url, poses) =>
      measureFlight(url, poses, { portableBudget: 1_000_000 }),
    ),
    ...line('stream/flight/gardens', gardens, measureFlight),
  ];
}
