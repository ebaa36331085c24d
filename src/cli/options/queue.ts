import type { Arguments } from '../arguments.ts';
import { UsageError } from '../errors.ts';
import { tokenFrom } from './token.ts';

export const QUEUE_OPTIONS = {
  queue: { value: 'URL', help: 'A job queue, as redis://HOST:PORT. Give an address with a password in TESSERA_QUEUE' },
  server: { value: 'URL', help: "The share store that holds the queue's files. Its token is read from TESSERA_TOKEN" },
};

export interface QueuePlace {
  readonly queue: URL;
  readonly server: string;
  readonly token: string | undefined;
}

/** The text may hold a password, so no message repeats it. */
function queueAddress(text: string, source: string): URL {
  if (/^rediss?:\/\/[^/]/i.test(text) && URL.canParse(text)) return new URL(text);
  throw new UsageError(`${source} must be an address such as redis://HOST:PORT`);
}

/** Returns undefined unless the command was given `--queue` or `--server`. */
export function readQueuePlace(args: Arguments<keyof typeof QUEUE_OPTIONS>): QueuePlace | undefined {
  if (!args.has('queue') && !args.has('server')) return undefined;
  const { TESSERA_QUEUE } = process.env;
  const given = args.has('queue') ? queueAddress(args.required('queue'), '--queue') : undefined;
  if (given?.password || given?.search)
    throw new UsageError(
      'other users could read a password in --queue from the process list, so give that address in TESSERA_QUEUE',
    );
  const secret = TESSERA_QUEUE ? queueAddress(TESSERA_QUEUE, 'TESSERA_QUEUE') : undefined;
  // The password goes only to the server that it was given for.
  const queue = given && given.host !== secret?.host ? given : secret;
  const server = args.baseUrl('server');
  if (!queue) throw new UsageError('--server needs --queue, or TESSERA_QUEUE');
  if (!server) throw new UsageError('--queue needs --server');
  return { queue, server, token: tokenFrom({ text: () => undefined }) };
}
