/**
 * Fills the manual's tables of times from what `tessera bench --json` printed. A row names its line of the benchmark in
 * the column "Line", or in a comment. The cells of that row under the headings of `COLUMNS` are then written anew.
 */
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { code, table } from './markdown.ts';

/** The fields of a result that the tables show. A figure that is absent leaves its cell empty. */
interface Result {
  readonly name: string;
  readonly ms?: number;
  readonly firstMs?: number;
  readonly longestTaskMs?: number;
  readonly peakBytes?: number;
  readonly pageBytes?: number;
  readonly peer?: {
    readonly name: string;
    readonly ms?: number;
    readonly opening?: { readonly ms: number; readonly firstMs: number };
  };
}

export interface Run {
  readonly name: string;
  readonly adapter: string;
  /** Added by hand, to say what the benchmark cannot know, such as that other work shared the GPU. */
  readonly conditions?: string;
  readonly results: readonly Result[];
}

/** The run that holds the times of CUDA programs, under the names of the lines that they correspond to. */
const CUDA_RUN = 'cuda';

/** In order of name. */
export const readRuns = (folder: string): Run[] =>
  readdirSync(folder)
    .filter((file) => file.endsWith('.json'))
    .toSorted()
    .map((file) => ({ ...JSON.parse(readFileSync(join(folder, file), 'utf8')), name: basename(file, '.json') }));

const rounded = (value: number, digits: number): number => Number(value.toPrecision(digits));
const time = (ms: number | undefined): string =>
  ms === undefined ? '' : ms < 100 ? `${rounded(ms, 3)} ms` : `${rounded(ms / 1000, 3)} s`;
const megabytes = (bytes: number | undefined): string =>
  bytes === undefined ? '' : `${Math.round(bytes / 1e6).toLocaleString('en')} MB`;

const peerTime = ({ peer }: Result): string => (peer?.ms === undefined ? '' : `${peer.name}, ${time(peer.ms)}`);

const COLUMNS: Record<string, (result: Result, run: Run) => string> = {
  Time: ({ ms }) => time(ms),
  'First run': ({ firstMs }) => time(firstMs),
  'Longest task': ({ longestTaskMs }) => time(longestTaskMs),
  'GPU memory': ({ peakBytes }) => megabytes(peakBytes),
  'Page memory': ({ pageBytes }) => megabytes(pageBytes),
  'Another program': peerTime,
  'Times as fast': ({ ms, peer }) => (ms && peer?.ms ? String(rounded(peer.ms / ms, 2)) : ''),
  'Its opening': ({ peer }) => time(peer?.opening?.ms),
  'Its first opening': ({ peer }) => time(peer?.opening?.firstMs),
  Run: (_, { name }) => code(name),
};

const TABLE = /^(?:\|.*\n)+/gm;
const cellsOf = (row: string): string[] =>
  row
    .split('|')
    .slice(1, -1)
    .map((cell) => cell.trim());

/** A line's figures all come from the last run that has it. The table under "Run" and "GPU" lists the runs themselves. */
export function fillTables(markdown: string, runs: readonly Run[]): string {
  const lines = new Map<string, readonly [Result, Run]>();
  for (const run of runs.filter(({ name }) => name !== CUDA_RUN)) {
    for (const result of run.results) lines.set(result.name, [result, run]);
  }
  const cuda = runs.find(({ name }) => name === CUDA_RUN)?.results ?? [];

  function filled(header: readonly string[], cells: readonly string[]): readonly string[] {
    const name = cells[header.indexOf('Line')]?.replaceAll('`', '') ?? /<!-- (\S+) -->/.exec(cells[0])?.[1];
    if (!name) return cells;
    const line = lines.get(name);
    if (!line) throw new Error(`no file in docs/benchmarks has the line ${name}`);
    const [result, run] = line;
    const withCuda = { ...result, peer: cuda.find((each) => each.name === name)?.peer };
    return header.map((heading, index) => {
      if (heading === 'CUDA program') return peerTime(withCuda);
      // Beside that column, the ratio is to the CUDA program too.
      const isAgainstCuda = heading === 'Times as fast' && header.includes('CUDA program');
      return COLUMNS[heading]?.(isAgainstCuda ? withCuda : result, run) ?? cells[index];
    });
  }

  return markdown.replace(TABLE, (text) => {
    const [header, , ...rows] = text.trim().split('\n').map(cellsOf);
    const listsRuns = header[0] === 'Run' && header[1] === 'GPU';
    const body = listsRuns
      ? runs.map(({ name, adapter, conditions = '' }) => [code(name), adapter, conditions])
      : rows.map((cells) => filled(header, cells));
    return `${table(header, body)}\n`;
  });
}
