/** Which earlier states of a scene are kept, and for how long. `SavedScenes` stores them. */

export const KEPT_DAYS = 30;

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
/** This many of the latest ordinary states are all kept. */
const RECENT_STATES = 20;

export interface StateEntry {
  /** A hash of the scene, so a state that comes round again, as by undo and redo, is listed once. */
  readonly id: string;
  /** When a change ended it, in milliseconds since 1970. */
  readonly endedAt: number;
  /** How long the scene stood like this. */
  readonly lastedMs: number;
  /** That change, as a clause: `“bust.obj” was removed`. */
  readonly change: string;
  /** It holds work that the next state lacks, so only its age can end it. */
  readonly isPinned: boolean;
}

export interface EarlierStates {
  /** The latest first. */
  readonly states: readonly StateEntry[];
  /** The files that the states name, by hash, each with the `endedAt` of the latest state that does. */
  readonly files: Readonly<Record<string, number>>;
  /** Likewise the nodes that were being fitted, whose checkpoints must stay. */
  readonly fits: Readonly<Record<string, number>>;
}

export const NO_STATES: EarlierStates = { states: [], files: {}, fits: {} };

/** Of the ordinary states before the recent ones, each hour of the last day and each day before keeps the one that lasted longest. */
function thinned(states: readonly StateEntry[], now: number): StateEntry[] {
  const older = new Set(states.filter(({ isPinned }) => !isPinned).slice(RECENT_STATES));
  const longest = new Map<number, StateEntry>();
  for (const state of older) {
    const period = state.endedAt - (state.endedAt % (now - state.endedAt < DAY_MS ? HOUR_MS : DAY_MS));
    if (state.lastedMs > (longest.get(period)?.lastedMs ?? -Infinity)) longest.set(period, state);
  }
  const kept = new Set(longest.values());
  return states.filter((state) => !older.has(state) || kept.has(state));
}

export function withState(
  { states, files, fits }: EarlierStates,
  state: StateEntry,
  named: { readonly files: readonly string[]; readonly fits: readonly string[] },
): EarlierStates {
  const isPinned = state.isPinned || states.some(({ id, isPinned: was }) => was && id === state.id);
  const stamped = (keys: readonly string[]): Record<string, number> =>
    Object.fromEntries(keys.map((key) => [key, state.endedAt]));
  return {
    states: thinned([{ ...state, isPinned }, ...states.filter(({ id }) => id !== state.id)], state.endedAt),
    files: { ...files, ...stamped(named.files) },
    fits: { ...fits, ...stamped(named.fits) },
  };
}

export function withoutExpired({ states, files, fits }: EarlierStates, now: number): EarlierStates {
  const isLive = (endedAt: number): boolean => now - endedAt < KEPT_DAYS * DAY_MS;
  const live = (times: EarlierStates['files']): Record<string, number> =>
    Object.fromEntries(Object.entries(times).filter(([, endedAt]) => isLive(endedAt)));
  return { states: states.filter(({ endedAt }) => isLive(endedAt)), files: live(files), fits: live(fits) };
}
