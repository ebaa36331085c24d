import { basename } from 'node:path';
import { usageOf, type Command } from '../../src/cli/command.ts';
import { code, generatedPage, table } from './markdown.ts';

/** Lists every command with what its `--help` says. */
export function commandsPage(): string {
  const files = import.meta.glob<Command>(['../../src/cli/commands/*.ts', '!**/*.test.ts'], {
    import: 'command',
    eager: true,
  });
  const commands = Object.entries(files).map(([path, command]) => ({ name: basename(path, '.ts'), ...command }));
  return generatedPage('Commands', 'src/cli/commands', [
    'Every command also takes `-h` or `--help`. [The command line](cli.md) has the rules that they share, such as exit codes.',
    table(
      ['Command', 'Does'],
      commands.map(({ name, summary }) => [`[${code(name)}](#${name})`, summary]),
    ),
    ...commands.flatMap((command) => [
      `## ${command.name}`,
      `Usage: ${code(usageOf(command.name, command))}`,
      `Example: ${code(command.example)}`,
      table(
        ['Option', 'Does'],
        Object.entries(command.options).map(([option, { short, value, help }]) => [
          (short ? `${code(`-${short}`)}, ` : '') + code(`--${option} ${value ?? ''}`.trim()),
          help,
        ]),
      ),
    ]),
  ]);
}
