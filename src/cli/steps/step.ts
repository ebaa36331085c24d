import type { JobData } from '../../queue/job-data.ts';
import { Arguments, type OptionSpec } from '../arguments.ts';
import type { Sessions } from '../browser/session.ts';
import type { DiskFile, Input } from '../inputs.ts';
import type { PutFile } from '../output-folder.ts';

export interface StepFiles {
  /** The models. */
  readonly inputs: readonly Input[];
  /** Further files, by what they are for. */
  readonly attached: Readonly<Record<string, readonly DiskFile[] | undefined>>;
}

export interface StepContext extends StepFiles {
  /** Takes the step's outputs, by their names. They count only if the step then succeeds. */
  readonly put: PutFile;
  readonly withSession: Sessions['with'];
  /** Temporary files and checkpoints are kept beside this path, and are named after it. */
  readonly beside: string;
  /** On a worker, it passes a checkpoint that was just written on to whoever runs the step next. */
  readonly passOn?: (checkpoint: string) => Promise<void>;
}

/**
 * A piece of work that runs alike in a command's own process and on a worker. It is told what to do by options like those of
 * a command line, of which none may be a path or an address.
 */
export interface Step<Option extends string = string, Settings = unknown, Report = unknown> {
  /** That of its file in this folder. */
  readonly name: string;
  readonly options: Readonly<Record<Option, OptionSpec>>;
  /** Throws a `UsageError` for a bad option. */
  read(args: Arguments<Option>): Settings;
  /** The report must be plain JSON. */
  run(settings: Settings, context: StepContext): Promise<Report>;
}

export function defineStep<Option extends string, Settings, Report>(
  step: Step<Option, Settings, Report>,
): Step<Option, Settings, Report> {
  return step;
}

/** A step with all that it needs. */
export interface Task<Report = unknown> extends StepFiles {
  readonly step: Step<string, unknown, Report>;
  readonly options: JobData['options'];
}

const argumentsOf = (step: Step, options: JobData['options']): Arguments =>
  new Arguments(
    Object.entries(options).map(([name, value]) => (value === true ? `--${name}` : `--${name}=${value}`)),
    step.options,
  );

/**
 * Those of a command's options that a step has, and what the step makes of them. A change to undefined takes one out. Throws
 * a `UsageError` for a bad one, before any work has begun.
 */
export function checkedOptions<Option extends string, Settings>(
  step: Step<Option, Settings>,
  args: Pick<Arguments, 'has' | 'text'>,
  changes: Partial<Record<Option, string | true | undefined>> = {},
): { options: JobData['options']; settings: Settings } {
  const given = Object.keys(step.options).flatMap((name) => (args.has(name) ? [[name, args.text(name) ?? true]] : []));
  const all = Object.entries({ ...Object.fromEntries(given), ...changes }) as [string, string | true | undefined][];
  const options = Object.fromEntries(all.filter((entry): entry is [string, string | true] => entry[1] !== undefined));
  return { options, settings: step.read(argumentsOf(step, options)) };
}

export const runTask = <Report>(
  { step, options, ...files }: Task<Report>,
  context: Omit<StepContext, keyof StepFiles>,
): Promise<Report> => step.run(step.read(argumentsOf(step, options)), { ...files, ...context });
