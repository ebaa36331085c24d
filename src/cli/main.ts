import { version } from '../../package.json';
import { Arguments } from './arguments.ts';
import { commandHelp, type Command } from './command.ts';
import { causeOf, exitCodeOf, UsageError } from './errors.ts';
import { fileLedger } from './file-ledger.ts';
import { note, print, progress, table } from './terminal.ts';

/** Each file in `commands/` is the command of its name, and exports it as `command`. Only the one that runs is loaded. */
const COMMANDS = new Map(
  Object.entries(import.meta.glob<Command>(['./commands/*.ts', '!**/*.test.ts'], { import: 'command' })).map(
    ([path, load]) => [path.slice('./commands/'.length, -'.ts'.length), load],
  ),
);

async function overview(): Promise<string> {
  const rows = await Promise.all([...COMMANDS].map(async ([name, load]) => [name, (await load()).summary]));
  return [
    'Tessera: Gaussian splats, scans, AI meshes and CAD parts on your own GPU.',
    'Usage: tessera COMMAND [options]',
    `Commands:\n${table(rows, '  ')}`,
    'Example:\n  tessera render --help',
  ].join('\n\n');
}

const asksForHelp = (word: string): boolean => word === '--help' || word === '-h';

async function run([name, ...argv]: readonly string[]): Promise<void> {
  if (name === undefined) throw new UsageError(`name a command: ${[...COMMANDS.keys()].join(', ')}`);
  if (name === 'help' && argv.length > 0) return run([argv[0], '--help']);
  if (name === 'help' || asksForHelp(name)) return print(await overview());
  if (name === '--version') return print(version);

  const command = await COMMANDS.get(name)?.();
  if (!command) throw new UsageError(`unknown command "${name}"`);
  if (argv.some(asksForHelp)) return print(commandHelp(name, command));

  const args = new Arguments(argv, command.options);
  const [first, second] = args.files;
  if (command.files === 'none' && first !== undefined) throw new UsageError(`unexpected argument "${first}"`);
  if (!['none', 'any'].includes(command.files) && first === undefined) throw new UsageError(`${name} needs a FILE`);
  if (command.files === 'one' && second !== undefined) throw new UsageError(`${name} takes one FILE`);
  fileLedger.command = name;
  await command.run(args);
}

/** Runs one command line and returns its exit code. */
export async function main(argv: readonly string[]): Promise<number> {
  // A reader such as `head` may leave before we have finished.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));
  // A failure outside the command's own chain of promises gets its one line too.
  process.on('uncaughtException', (error) => {
    note(`tessera: ${causeOf(error)}`);
    process.exit(1);
  });
  try {
    await run(argv);
    progress('');
    return 0;
  } catch (error) {
    const help = COMMANDS.has(argv[0]) ? `tessera ${argv[0]} --help` : 'tessera --help';
    note(`tessera: ${causeOf(error)}${error instanceof UsageError ? ` (see ${help})` : ''}`);
    return exitCodeOf(error);
  }
}
