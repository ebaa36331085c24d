import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { withTeam, type Member, type Team, type Workplace } from '../formats/team/team.ts';

/** The build puts `team-thread.ts` beside every other chunk of the command line. */
const SCRIPT = 'team-thread.js';

const start: Workplace['start'] = (onBroken) => {
  const thread = new Worker(new URL(SCRIPT, import.meta.url)).on('error', onBroken);
  return { run: wrap(nodeEndpoint(thread)) as unknown as Member['run'], end: () => void thread.terminate() };
};

export const withThreadTeam = <Result>(work: (team: Team) => Promise<Result>): Promise<Result> =>
  withTeam({ cores: availableParallelism(), start }, work);
