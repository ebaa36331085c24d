/** `--each`: one output for each input model, each made by a step of its own. */
import { mkdir, stat } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { formatCount } from '../../formats/limits.ts';
import { foldCase } from '../../formats/source.ts';
import type { Arguments, OptionSpec } from '../arguments.ts';
import { causeOf, concerning, naming, NoGpuError } from '../errors.ts';
import { findEachInput } from '../inputs.ts';
import { withModelOutput } from '../model-output.ts';
import type { QueuePlace } from '../options/queue.ts';
import { checkOutput } from '../outputs.ts';
import type { Task } from '../steps/step.ts';
import { note } from '../terminal.ts';
import { Flow } from './flow.ts';

export const EACH_OPTION: OptionSpec = {
  value: 'EXTENSION',
  help: 'Write one such file for each model, into the folder that -o names',
};

export const readEach = <const Format extends string>(
  args: Arguments<'each'>,
  formats: readonly Format[],
): Format | undefined =>
  args.parsed('each', formats.join(' or '), (text) =>
    formats.find((format) => format === text.toLowerCase().replace(/^\./, '')),
  );

export interface Batch<Report> {
  readonly files: readonly string[];
  readonly folder: string;
  readonly extension: string;
  readonly place: QueuePlace | undefined;
  /** It takes the output's name as its option `name`. */
  readonly step: Task<Report>['step'];
  readonly options: Task['options'];
  /** Is given the outputs that were written, in the order of their inputs. */
  readonly onDone?: (results: readonly { readonly output: string; readonly report: Report }[]) => void;
}

/** Models that would get one name keep their own endings, as in `a.obj.glb`, and after that are numbered. */
function outputNames(models: readonly string[], extension: string): string[] {
  const stems = models.map((model) => model.replace(/(\.compressed)?\.\w{1,8}$/i, ''));
  const uses = new Map<string, number>();
  const count = (name: string): number =>
    uses.set(foldCase(name), (uses.get(foldCase(name)) ?? 0) + 1).get(foldCase(name))!;
  stems.forEach(count);
  const bases = stems.map((stem, at) => (uses.get(foldCase(stem))! > 1 ? models[at] : stem));
  uses.clear();
  return bases.map((base) => {
    let name = base;
    for (let number = 2; count(name) > 1; number++) name = `${base}-${number}`;
    return `${name}.${extension}`;
  });
}

/** A model that fails does not hold up the others, and is named at the end. */
export async function runBatch<Report>({
  files,
  folder,
  extension,
  place,
  step,
  options,
  onDone,
}: Batch<Report>): Promise<void> {
  const { models, failures } = await findEachInput(files, folder);
  const names = outputNames(
    models.map(({ place: within }) => within),
    extension,
  );
  for (const name of names) {
    await concerning(`${folder}: cannot be written`, () => mkdir(join(folder, dirname(name)), { recursive: true }));
    await checkOutput(join(folder, name), [extension]);
  }
  await Flow.run(folder, place, async (flow) => {
    flow.plan(models.length);
    const results = await Promise.all(
      models.map(async ({ input }, at) => {
        const output = join(folder, names[at]);
        const isThere = async (): Promise<boolean> => !!(await stat(output).catch(() => undefined));
        try {
          const task = {
            step,
            options: { ...options, name: posix.basename(names[at]) },
            inputs: [input],
            attached: {},
          };
          return [{ output, report: await flow.delivered(task, (run) => withModelOutput(output, run), isThere) }];
        } catch (error) {
          if (error instanceof NoGpuError) throw error;
          failures.push(naming([input.name], causeOf(error)));
          return [];
        }
      }),
    );
    onDone?.(results.flat());
    if (failures.length === 0) return;
    for (const failure of failures.sort()) note(`Failed: ${failure}`);
    const all = failures.length + results.flat().length;
    throw new Error(
      `${folder}: ${formatCount(failures.length)} of ${formatCount(all)} models failed. The others were written`,
    );
  });
}
