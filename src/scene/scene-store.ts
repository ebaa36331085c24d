import { createStore } from 'zustand/vanilla';
import { EMPTY_SCENE, type Scene } from './document.ts';
import type { Change } from './edits.ts';

export const MAX_UNDO_STEPS = 1_000;

/** An edit's name, and the scene on its other side. Scenes share the nodes that the edit left alone. */
export interface Step {
  readonly label: string;
  readonly scene: Scene;
}

export interface SceneState {
  readonly scene: Scene;
  /** The next step to undo is the last. */
  readonly past: readonly Step[];
  /** The next step to redo is the last. */
  readonly future: readonly Step[];
  /** The gesture that the last step belongs to, while it lasts. */
  readonly gesture: string | undefined;
}

/** The edits' names from the oldest, and how many of them are not undone. */
export interface History {
  readonly steps: readonly string[];
  readonly done: number;
}

export interface EditOptions {
  /** Edits that follow one another under one name, as those of a drag do, are one step until `endGesture`. */
  readonly gesture?: string;
}

const startingAt = (scene: Scene): SceneState => ({ scene, past: [], future: [], gesture: undefined });

export const sceneStore = createStore<SceneState>(() => startingAt(EMPTY_SCENE));

export const currentScene = (): Scene => sceneStore.getState().scene;

export function edit(label: string, change: Change, { gesture }: EditOptions = {}): void {
  const state = sceneStore.getState();
  const scene = change(state.scene);
  if (scene === state.scene) return;
  const continues = gesture !== undefined && gesture === state.gesture;
  const past = continues ? state.past : [...state.past, { label, scene: state.scene }].slice(-MAX_UNDO_STEPS);
  sceneStore.setState({ scene, past, future: [], gesture });
}

export function endGesture(): void {
  if (sceneStore.getState().gesture !== undefined) sceneStore.setState({ gesture: undefined });
}

/** Returns whether there was a step to undo. */
export const undo = (): boolean => travel(-1);

/** Returns whether there was a step to redo. */
export const redo = (): boolean => travel(1);

function travel(by: number): boolean {
  const state = sceneStore.getState();
  const [past, future] = [[...state.past], [...state.future]];
  const [from, to] = by < 0 ? [past, future] : [future, past];
  if (by === 0 || from.length < Math.abs(by)) return false;
  let { scene } = state;
  for (const step of from.splice(-Math.abs(by)).reverse()) {
    to.push({ label: step.label, scene });
    scene = step.scene;
  }
  sceneStore.setState({ scene, past, future, gesture: undefined });
  return true;
}

export const historyOf = ({ past, future }: Pick<SceneState, 'past' | 'future'>): History => ({
  steps: [...past, ...future.toReversed()].map(({ label }) => label),
  done: past.length,
});

/** Undoes or redoes, in one go, until this many steps are done. */
export function travelTo(done: number): void {
  const { past, future } = sceneStore.getState();
  if (!(Number.isInteger(done) && done >= 0 && done <= past.length + future.length)) {
    throw new RangeError(`The step must be a whole number from 0 to ${past.length + future.length}.`);
  }
  travel(done - past.length);
}

/** Starts again from another scene, with no history. */
export function resetScene(scene: Scene = EMPTY_SCENE): void {
  sceneStore.setState(startingAt(scene));
}
