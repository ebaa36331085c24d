import { createStore } from 'zustand/vanilla';
import * as mat4 from '../geometry/maths/mat4.ts';
import type { Mat4 } from '../geometry/maths/mat4.ts';
import { EMPTY_SCENE, type NodeId, type Scene } from './document.ts';
import type { Change } from './edits.ts';
import { editKeyOf } from './splat-nodes.ts';

export const MAX_UNDO_STEPS = 1_000;

/** A mask as `encodeMask` gives it. A thousand steps of a large scene's masks would not fit in memory unpacked. */
export interface PackedMask {
  readonly count: number;
  readonly bytes: Uint8Array;
}

/** All that Undo takes back. Two of them share the nodes that an edit left alone. */
export interface Revision {
  readonly scene: Scene;
  /** The selected splats of each node. They are no part of the document, and are not saved. */
  readonly splatSelection: ReadonlyMap<NodeId, PackedMask>;
}

/** An edit's name, and the revision on its other side. */
export interface Step extends Revision {
  readonly label: string;
  readonly worldMove?: Mat4;
}

export interface HistoryState extends Revision {
  /** The next step to undo is the last. */
  readonly past: readonly Step[];
  /** The next step to redo is the last. */
  readonly future: readonly Step[];
  /** The gesture that the last step belongs to, while it lasts. */
  readonly gesture: string | undefined;
  /** How the whole world moved in the change that led to this state, if it did. */
  readonly worldMove: Mat4 | undefined;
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

interface StepOptions extends EditOptions {
  /** By default a node keeps its selected splats unless the edit changes its splats. */
  readonly splatSelection?: Revision['splatSelection'];
  /** Says that the edit moves the whole world by this matrix, so that a camera can go along, through Undo too. */
  readonly worldMove?: Mat4;
}

const startingAt = (scene: Scene): HistoryState => ({
  scene,
  splatSelection: new Map(),
  past: [],
  future: [],
  gesture: undefined,
  worldMove: undefined,
});

function selectionKeptIn(scene: Scene, before: Revision): Revision['splatSelection'] {
  const keyIn = ({ nodes }: Scene, id: NodeId): string => String(nodes.filter((node) => node.id === id).map(editKeyOf));
  const kept = [...before.splatSelection].filter(([id]) => keyIn(scene, id) === keyIn(before.scene, id));
  return kept.length < before.splatSelection.size ? new Map(kept) : before.splatSelection;
}

/** A scene, with the steps that undo and redo its edits. Its methods may be passed on without it. */
export class SceneHistory {
  readonly #store = createStore<HistoryState>(() => startingAt(EMPTY_SCENE));
  readonly getState = this.#store.getState;
  readonly getInitialState = this.#store.getInitialState;
  readonly subscribe = this.#store.subscribe;

  readonly edit = (label: string, change: Change, options: StepOptions = {}): void => {
    const state = this.getState();
    const scene = change(state.scene);
    const { gesture, worldMove, splatSelection = selectionKeptIn(scene, state) } = options;
    if (scene === state.scene && splatSelection === state.splatSelection) return;
    const continues = gesture !== undefined && gesture === state.gesture;
    const step = { label, scene: state.scene, splatSelection: state.splatSelection, worldMove };
    const past = continues ? state.past : [...state.past, step].slice(-MAX_UNDO_STEPS);
    this.#store.setState({ scene, splatSelection, past, future: [], gesture, worldMove });
  };

  readonly endGesture = (): void => {
    if (this.getState().gesture !== undefined) this.#store.setState({ gesture: undefined, worldMove: undefined });
  };

  /** Returns whether there was a step to undo. */
  readonly undo = (): boolean => this.#travel(-1);

  /** Returns whether there was a step to redo. */
  readonly redo = (): boolean => this.#travel(1);

  /** Undoes or redoes, in one go, until this many steps are done. */
  readonly travelTo = (done: number): void => {
    const { past, future } = this.getState();
    if (!(Number.isInteger(done) && done >= 0 && done <= past.length + future.length)) {
      throw new RangeError(`The step must be a whole number from 0 to ${past.length + future.length}.`);
    }
    this.#travel(done - past.length);
  };

  /** Starts again from another scene, with no history. */
  reset(scene: Scene = EMPTY_SCENE): void {
    this.#store.setState(startingAt(scene));
  }

  /** Changes the scene and every earlier and later one alike. It is no step to undo. */
  rewrite(change: Change): void {
    const changed = (step: Step): Step => ({ ...step, scene: change(step.scene) });
    this.#store.setState(({ scene, past, future }) => ({
      scene: change(scene),
      past: past.map(changed),
      future: future.map(changed),
      worldMove: undefined,
    }));
  }

  #travel(by: number): boolean {
    const state = this.getState();
    const [past, future] = [[...state.past], [...state.future]];
    const [from, to] = by < 0 ? [past, future] : [future, past];
    if (by === 0 || from.length < Math.abs(by)) return false;
    let { scene, splatSelection } = state;
    const moves: Mat4[] = [];
    for (const step of from.splice(-Math.abs(by)).reverse()) {
      to.push({ ...step, scene, splatSelection });
      ({ scene, splatSelection } = step);
      if (step.worldMove) moves.unshift(by < 0 ? mat4.invert(step.worldMove) : step.worldMove);
    }
    const worldMove = moves.length > 0 ? moves.reduce(mat4.multiply) : undefined;
    this.#store.setState({ scene, splatSelection, past, future, gesture: undefined, worldMove });
    return true;
  }
}

export const historyOf = ({ past, future }: Pick<HistoryState, 'past' | 'future'>): History => ({
  steps: [...past, ...future.toReversed()].map(({ label }) => label),
  done: past.length,
});
