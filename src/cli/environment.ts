import { UsageError } from './errors.ts';

/** A variable that is unset, empty or one of `choices`. A misspelt value must not pass for the default. */
export function environmentChoice<const T extends string>(name: string, choices: readonly T[]): T | undefined {
  const text = process.env[name];
  if (!text) return undefined;
  const choice = choices.find((candidate) => candidate === text);
  if (!choice) throw new UsageError(`${name} must be ${choices.join(' or ')}, not "${text}"`);
  return choice;
}
