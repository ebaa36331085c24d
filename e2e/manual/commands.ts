import { test } from '@playwright/test';
import type { Cli, Environment, Outcome } from '../cli/fixtures.ts';
import { changed, codeAt, type Changes } from './pages.ts';

/** The commands that a section of the manual shows, each on one line and without its comment. */
export function commandsAt(address: string, changes: Changes = []): string[] {
  const code = codeAt(address, 'sh')
    .replace(/\\\n */g, '')
    .replace(/(^| +)#.*/gm, '');
  return changed(code, changes)
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

/** Runs a section's commands in a shell. Each must succeed. */
export async function runSample(cli: Cli, address: string, changes?: Changes, env?: Environment): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const line of commandsAt(address, changes)) outcomes.push(await test.step(line, () => cli.shell(line, env)));
  return outcomes;
}
