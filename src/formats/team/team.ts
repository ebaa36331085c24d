/** Workers that share the pieces of one file. Whoever starts a job brings the team, and ends it with the job. */
import { handedOver } from './handed-over.ts';
import type { PieceInput, PieceName, PieceResult, runPiece } from './pieces.ts';

export interface Team {
  /** How many pieces it works on at once. */
  readonly size: number;
  /** Starts workers for so many pieces ahead of time, and gives the team to use: for one piece, no worker is worth starting. */
  hire(pieces: number): Team;
  /** The typed arrays of `input` are given away, so each must have a buffer of its own. */
  run<Name extends PieceName>(name: Name, input: PieceInput<Name>): Promise<PieceResult<Name>>;
}

/** Does every piece on the caller's thread. */
export const ALONE: Team = {
  size: 1,
  hire: () => ALONE,
  run: async (name, input) => (await import('./pieces.ts')).runPiece(name, input),
};

/** A worker of a browser or of Node that runs `pieces.ts`. */
export interface Member {
  readonly run: typeof runPiece;
  end(): void;
}

/** Beyond this, the thread that cuts the pieces cannot keep the workers busy. */
const MOST_MEMBERS = 16;

export interface Workplace {
  readonly cores: number;
  /** `onBroken` is called if the worker stops or never starts. */
  readonly start: (onBroken: (error: unknown) => void) => Member;
  readonly signal?: AbortSignal;
}

/** Runs `work` with up to one worker for each core. They are started when needed, and ended with it or on cancel. */
export async function withTeam<Result>(
  { cores, start, signal }: Workplace,
  work: (team: Team) => Promise<Result>,
): Promise<Result> {
  const size = Math.min(cores, MOST_MEMBERS);
  const [members, free, waiting]: [Member[], Member[], ((member: Member) => void)[]] = [[], [], []];
  const ending = new AbortController();
  const stopped = AbortSignal.any([ending.signal, signal ?? []].flat());
  const unsettled = new Set<(reason: unknown) => void>();
  stopped.addEventListener('abort', () => {
    for (const member of members) member.end();
    for (const reject of unsettled) reject(stopped.reason);
  });

  const offer = (member: Member): unknown => (waiting.length > 0 ? waiting.shift()!(member) : free.push(member));
  const grow = (count: number): void => {
    while (members.length < Math.min(count, size) && !stopped.aborted) {
      members.push(start((error) => ending.abort(error)));
      offer(members.at(-1)!);
    }
  };
  const runInTurn: typeof runPiece = async (name, input) => {
    if (free.length === 0) grow(members.length + 1);
    const member = free.shift() ?? (await new Promise<Member>((take) => waiting.push(take)));
    return member.run(name, handedOver(input)).finally(() => offer(member));
  };
  const team: Team = {
    size,
    hire(pieces) {
      if (pieces < 2) return ALONE;
      grow(pieces);
      return team;
    },
    run: (name, input) =>
      new Promise((resolve, reject) => {
        stopped.throwIfAborted();
        unsettled.add(reject);
        void runInTurn(name, input)
          .then(resolve, reject)
          .finally(() => unsettled.delete(reject));
      }),
  };
  try {
    return await work(team);
  } finally {
    ending.abort();
  }
}

/** The results of `inputs` in their order. It asks for only as many inputs as keep the team busy, which bounds memory. */
export async function* inOrder<Name extends PieceName>(
  team: Team,
  name: Name,
  inputs: Iterable<PieceInput<Name>> | AsyncIterable<PieceInput<Name>>,
): AsyncGenerator<PieceResult<Name>> {
  const running: Promise<PieceResult<Name>>[] = [];
  for await (const input of inputs) {
    const result = team.run(name, input);
    // Its failure is thrown in its turn.
    result.catch(() => undefined);
    if (running.push(result) >= 2 * team.size) yield running.shift()!;
  }
  while (running.length > 0) yield running.shift()!;
}
