/** The part of a Zustand store that the runtime uses. A store with further keys suits it too. */
export interface Store<State> {
  readonly getState: () => State;
  setState(change: Partial<State> | ((state: State) => Partial<State>)): void;
  readonly subscribe: (listener: (now: State, before: State) => void) => () => void;
}
