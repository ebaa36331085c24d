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
export const undo = (): boolean => travel('past', 'future');

/** Returns whether there was a step to redo. */
export const redo = (): boolean => travel('future', 'past');

function travel(from: 'past' | 'future', to: 'past' | 'future'): boolean {
  const state = sceneStore.getState();
  const step = state[from].at(-1);
  if (!step) return false;
  sceneStore.setState({
    scene: step.scene,
    [from]: state[from].slice(0, -1),
    [to]: [...state[to], { label: step.label, scene: state.scene }],
    gesture: undefined,
  });
  return true;
}

/** Starts again from another scene, with no history. */
export function resetScene(scene: Scene = EMPTY_SCENE): void {
  sceneStore.setState(startingAt(scene));
}
