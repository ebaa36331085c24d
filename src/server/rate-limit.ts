import { HttpError } from './http-error.ts';

const MINUTE_MS = 60_000;

/** Counts each client's requests by the minute. The counts are dropped together, so idle clients cost nothing. */
export class RateLimit {
  readonly #perMinute: number;
  readonly #counts = new Map<string, number>();
  #minuteEndsMs = 0;

  constructor(perMinute: number) {
    this.#perMinute = perMinute;
  }

  /** Throws a 429 that says how long to wait. */
  admit(client: string, nowMs = Date.now()): void {
    if (nowMs >= this.#minuteEndsMs) {
      this.#counts.clear();
      this.#minuteEndsMs = nowMs + MINUTE_MS;
    }
    const count = (this.#counts.get(client) ?? 0) + 1;
    this.#counts.set(client, count);
    if (count <= this.#perMinute) return;
    const seconds = Math.ceil((this.#minuteEndsMs - nowMs) / 1000);
    throw new HttpError(429, `This store takes ${this.#perMinute} requests a minute. Try again in ${seconds} s.`, {
      'retry-after': String(seconds),
    });
  }
}
