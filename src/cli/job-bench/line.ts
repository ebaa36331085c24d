import type { BenchResult } from '../../bench/run.ts';
import type { PeerResult } from '../../bench/workload.ts';
import type { InputName } from './inputs.ts';
import type { JobScene } from './job-scene.ts';
import type { Peer } from './peers.ts';

/** True if the result is right. A text is true too, and gives the figure that was checked. */
export type Verdict = boolean | string | undefined;

/** One timed job in the page. Its functions are sent there as text, so they can use only `tessera` and their arguments. */
export interface PageLine<Result = unknown> {
  readonly name: string;
  run(this: void, scene: JobScene): Result;
  check(this: void, result: Awaited<Result>, scene: JobScene): Verdict | Promise<Verdict>;
  /** Runs first, and is not timed. */
  readonly before?: (scene: JobScene) => unknown;
  readonly peer?: Peer;
  /** The clock starts without waiting for the work that `before` began. */
  readonly whileBusy?: boolean;
  /** Times a page's load in place of `run`: this page's again, or that of the address that `run` gives, in a new browser.
   * Over a slow line, that is a published link, and the visit checks itself. */
  readonly visit?: 'reload' | 'address' | 'slow line';
}

export const line = <Result>(
  name: string,
  run: (scene: JobScene) => Result,
  check: PageLine<Result>['check'],
  options: Pick<PageLine, 'before' | 'peer' | 'whileBusy' | 'visit'> = {},
): PageLine<Result> => ({ name, run, check, ...options });

/** Lines that run one after another. Each input gets a new browser, or for commands a new folder. */
export interface Sequence<Line> {
  /** The lines are called `job/TOPIC/INPUT/LINE`. */
  readonly topic: string;
  readonly inputs: readonly InputName[];
  /** The input's files are at hand, but the scene starts empty. */
  readonly unopened?: boolean;
  /** An environment variable without which it is left out. */
  readonly needs?: string;
  readonly lines: readonly Line[];
}

/** What each sequence is run with. */
export interface Trial {
  /** The input's files and folders. */
  readonly paths: readonly string[];
  readonly large: boolean;
  /** Empty, and deleted afterwards. */
  readonly folder: string;
  /** Of the app and its share store. */
  readonly url: string;
  /** The store's folder. */
  readonly store: string;
}

/** Runs a sequence's lines in their order. A line that only leads up to a chosen one is not checked. */
export interface Runner<Line> {
  pass(line: Line): Promise<unknown>;
  measure(line: Line): Promise<JobMeasurement>;
  close?(): Promise<void>;
}

export interface JobMeasurement extends Pick<BenchResult, 'ms' | 'passes' | 'check' | 'longestTaskMs'> {
  /** When the viewport's last frame was finished. */
  readonly pictureMs?: number;
  /** Of the file that the job made. */
  readonly bytes?: number;
  readonly peer?: JobPeerResult;
}

export type JobPeerResult = PeerResult & {
  readonly bytes?: number;
  /** Tessera's error, measured as the peer's is. */
  readonly ownError?: number;
};

/** Throws unless the verdict is true. Gives its text, or else the condition that held. */
export function describeVerdict(verdict: Verdict, check: (...given: never[]) => unknown): string {
  const condition = String(check)
    .replace(/^.*?=>\s*/s, '')
    .replace(/\s+/g, ' ');
  if (!verdict) throw new Error(`the result is wrong, since this does not hold: ${condition}`);
  return verdict === true ? condition : verdict;
}
