import { wrap } from 'comlink';
import { withTeam, type Member, type Team, type Workplace } from '../../formats/team/team.ts';

const start: Workplace['start'] = (onBroken) => {
  const worker = new Worker(new URL('./team-worker.ts', import.meta.url), { type: 'module', name: 'tessera-team' });
  worker.addEventListener('error', () => onBroken(new Error('a worker could not be started; reload the page')));
  return { run: wrap(worker) as unknown as Member['run'], end: () => worker.terminate() };
};

/** On the main thread, or in a task of the pool, whose end also ends the team. It leaves a core for the page. */
export const withWebTeam = <Result>(work: (team: Team) => Promise<Result>, signal?: AbortSignal): Promise<Result> =>
  withTeam({ cores: Math.max(2, navigator.hardwareConcurrency - 1), start, signal }, work);
