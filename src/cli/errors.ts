import { basename } from 'node:path';
import { getSystemErrorMap } from 'node:util';

/** Exit 2. */
export class UsageError extends Error {
  override name = 'UsageError';
}

/** Exit 3: no browser, or no WebGPU in it. */
export class NoGpuError extends Error {
  override name = 'NoGpuError';
}

/** Every other error is a refused input or a failed job. */
export function exitCodeOf(error: unknown): number {
  if (error instanceof UsageError) return 2;
  return error instanceof NoGpuError ? 3 : 1;
}

/** Why something failed, in words: "no such file or directory" rather than Node's "ENOENT: ..., open '...'". */
export function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { errno } = error as NodeJS.ErrnoException;
  return (errno === undefined ? undefined : getSystemErrorMap().get(errno)?.[1]) ?? error.message;
}

/** Runs `work`, and puts the file's name before the cause of any failure. */
export async function concerning<T>(name: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof UsageError || error instanceof NoGpuError) throw error;
    throw new Error(`${name}: ${causeOf(error)}`, { cause: error });
  }
}

/** `message`, led by the files' names unless it already starts with one of them. */
export function naming(files: readonly string[], message: string): string {
  const subject = message.split(': ')[0];
  const named = message.includes(': ') && files.some((file) => basename(subject) === basename(file));
  return named || files.length === 0 ? message : `${files.join(', ')}: ${message}`;
}

export const BROWSER_STOPPED = 'the browser stopped, perhaps for lack of memory';

/** Whether the browser or the GPU failed, rather than the input, so that another attempt may succeed. */
export const isBrowserFailure = (error: unknown): boolean =>
  error instanceof NoGpuError || [BROWSER_STOPPED, ': WebGPU error: '].some((sign) => causeOf(error).includes(sign));
