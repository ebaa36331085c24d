import type { Arguments } from '../arguments.ts';
import { UsageError } from '../errors.ts';

/** `--token`, or else `TESSERA_TOKEN`, which other users cannot read from the process list. */
export function tokenFrom(args: Pick<Arguments<'token'>, 'text'>): string | undefined {
  const token = args.text('token') ?? (process.env.TESSERA_TOKEN || undefined);
  if (token !== undefined && !/^[!-~]([ -~]*[!-~])?$/.test(token)) {
    throw new UsageError('the token travels in a header, so it must be printable ASCII and not empty');
  }
  return token;
}
