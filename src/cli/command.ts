import type { Arguments, OptionSpec } from './arguments.ts';
import { table } from './terminal.ts';

/** One file in `commands/`. To fail, `run` throws; see `errors.ts` for the exit codes. */
export interface Command<Option extends string = string> {
  readonly summary: string;
  /** What follows the command's name: "FILE... -o OUT.png". */
  readonly usage: string;
  readonly example: string;
  readonly files: 'none' | 'one' | 'several' | 'any';
  readonly options: Readonly<Record<Option, OptionSpec>>;
  run(args: Arguments<Option>): Promise<void>;
}

/** Infers the options' names, so that `run` can ask for no other. */
export function defineCommand<Option extends string>(command: Command<Option>): Command<Option> {
  return command;
}

export const usageOf = (name: string, { usage }: Command): string =>
  ['tessera', name, usage, '[options]'].filter(Boolean).join(' ');

export function commandHelp(name: string, command: Command): string {
  const { summary, example, options } = command;
  const rows = Object.entries(options).map(([option, { short, value, help }]) => [
    `${short ? `-${short}, ` : ''}--${option} ${value ?? ''}`,
    help,
  ]);
  return [
    summary,
    `Usage: ${usageOf(name, command)}`,
    `Options:\n${table([...rows, ['-h, --help', 'Show this help']], '  ')}`,
    `Example:\n  ${example}`,
  ].join('\n\n');
}
