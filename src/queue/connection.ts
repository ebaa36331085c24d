import { Redis } from 'ioredis';

const CONNECT_MS = 10_000;
const LONGEST_PAUSE_MS = 2000;

/** For messages, without the user and the password. */
export const shownAddress = ({ protocol, host }: URL): string => `${protocol}//${host}`;

/**
 * Fails at once if the server cannot be reached or refuses the password. After that it waits out any outage, and `onNews`
 * is told when one begins and ends.
 */
export async function connect(address: URL, onNews: (message: string) => void): Promise<Redis> {
  let state: 'new' | 'up' | 'down' = 'new';
  let lastError: Error | undefined;
  const name = shownAddress(address);
  const redis = new Redis(address.href, {
    lazyConnect: true,
    connectTimeout: CONNECT_MS,
    maxRetriesPerRequest: null,
    retryStrategy: (tries) => (state === 'new' ? null : Math.min(100 * tries, LONGEST_PAUSE_MS)),
  });
  redis.on('error', (error: Error) => (lastError ??= error));
  redis.on('ready', () => {
    if (state === 'down') onNews(`The queue at ${name} is back.`);
    state = 'up';
  });
  redis.on('reconnecting', () => {
    if (state === 'up') onNews(`The queue at ${name} does not answer. Waiting for it.`);
    state = 'down';
  });
  try {
    await redis.connect();
    return redis;
  } catch {
    redis.disconnect();
    // The client's own error carries the command that failed, which may be the one with the password.
    const isRefused = /^(NOAUTH|WRONGPASS|ERR AUTH)/.test(lastError?.message ?? '');
    const { code = 'no answer' } = (lastError ?? {}) as NodeJS.ErrnoException;
    throw new Error(
      isRefused
        ? `${name}: the queue needs another password. Give its whole address in TESSERA_QUEUE`
        : `${name}: the queue cannot be reached (${code})`,
    );
  }
}
