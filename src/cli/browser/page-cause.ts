import { BROWSER_STOPPED, causeOf } from '../errors.ts';

/** Playwright wraps what the page threw in the name of its own call, and adds the stack. */
export function pageCause(error: unknown): string {
  const cause = causeOf(error)
    .split('\n')[0]
    .replace(/^\w+\.evaluate(Handle)?: (\w*Error: )?/, '');
  return /^Target .*(crashed|closed)/.test(cause) ? BROWSER_STOPPED : cause;
}
