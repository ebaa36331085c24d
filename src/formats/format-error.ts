/** A file that cannot be opened. The message is one line, "name: reason", fit to show as it is. */
export class FormatError extends Error {
  override readonly name = 'FormatError';
  readonly fileName: string;
  readonly reason: string;

  constructor(fileName: string, reason: string, options?: ErrorOptions) {
    super(oneLine(`${fileName}: ${reason}`), options);
    this.fileName = fileName;
    this.reason = reason;
  }
}

/** Names and reasons quote files, whose control characters must not reach a terminal. */
export const oneLine = (text: string): string => text.replace(/\p{Cc}+/gu, ' ');

/** What a reader throws: it knows the fault, and `naming` knows the file. */
class Refusal extends Error {}

export function refuse(reason: string): never {
  throw new Refusal(reason);
}

/** For a library's parser, which fails in any way on a damaged file. A refusal from within `parse` keeps its own reason. */
export function refusingFailures<T>(reason: string, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    return refuse(reason);
  }
}

/** Text from a file, short enough for a message. */
export const quote = (text: string): string => `"${text.length > 60 ? `${text.slice(0, 60)}…` : text}"`;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Turns any failure of `read`, cancellation aside, into a FormatError. One that no reader foresaw keeps its `cause`. */
export async function naming<T>(fileName: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof Error && error.name === 'AbortError') throw error;
    if (error instanceof Refusal) throw new FormatError(fileName, error.message);
    if (error instanceof FormatError) {
      if (error.fileName === fileName) throw error;
      throw new FormatError(fileName, error.message, { cause: error.cause });
    }
    const outOfMemory = error instanceof RangeError && /allocation failed/i.test(error.message);
    const reason = outOfMemory ? 'there is not enough memory to open it' : `it could not be read (${messageOf(error)})`;
    throw new FormatError(fileName, reason, { cause: error });
  }
}

/** `naming`, for what is read piece by piece. */
export async function* namingEach<T>(fileName: string, pieces: AsyncIterable<T> | Iterable<T>): AsyncGenerator<T> {
  try {
    yield* pieces;
  } catch (error) {
    await naming(fileName, () => Promise.reject(error));
  }
}
