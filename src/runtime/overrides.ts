import type { SceneNode } from '../scene/document.ts';
import type { DrawnObject } from './draw-list.ts';
import type { Engine } from './engine.ts';
import { Changes, watch, type Watched } from './watch.ts';

/** A feature's change to the viewport's picture, such as a live fit or a deviation map. It belongs to one engine. */
export interface Override {
  /** Gives the objects to draw in the place of these. It is called for each frame, in the engine's turn. */
  apply(objects: readonly DrawnObject[], widthPx: number): Promise<readonly DrawnObject[]> | readonly DrawnObject[];
  /** What the result of `apply` depends on, besides the scene and the view. */
  readonly follows?: Watched;
  /** Hidden nodes whose models it draws. */
  needs?(): readonly SceneNode[];
  /** The path tracer goes on with the scene's own objects. By default it pauses, so that the override can be seen. */
  readonly keepsTracing?: boolean;
  /** Called once it has been removed and nothing reads its buffers any more. */
  release?(): void;
}

/** The overrides on one engine, in the order in which they apply. Stills and exports never see them. */
export class Overrides {
  readonly changes = new Changes();
  readonly #engine: Engine;
  /** Each with the function that stops watching it. */
  readonly #all = new Map<Override, () => void>();

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  get keepTracing(): boolean {
    return [...this.#all.keys()].every(({ keepsTracing }) => keepsTracing);
  }

  /** Returns the function that removes it. */
  add(override: Override): () => void {
    this.#all.set(override, watch(override.follows ?? { sources: [] }, this.changes.announce));
    this.changes.announce();
    return () => {
      const unwatch = this.#all.get(override);
      if (!unwatch) return;
      unwatch();
      this.#all.delete(override);
      this.changes.announce();
      void this.#engine.retire(() => override.release?.());
    };
  }

  needs(): SceneNode[] {
    return [...this.#all.keys()].flatMap((override) => override.needs?.() ?? []);
  }

  async apply(own: readonly DrawnObject[], widthPx: number): Promise<readonly DrawnObject[]> {
    let objects = own;
    for (const override of this.#all.keys()) objects = await override.apply(objects, widthPx);
    return objects;
  }

  stop(): void {
    for (const unwatch of this.#all.values()) unwatch();
  }

  release(): void {
    for (const override of this.#all.keys()) override.release?.();
    this.#all.clear();
  }
}
