import { arrange, type Arrangement, type ModelEdits } from '../geometry/models/arrange.ts';
import type { Model } from '../geometry/models/model.ts';
import type { NodeId, SceneNode } from '../scene/document.ts';
import type { Models } from './models.ts';
import { sameItems } from './watch.ts';

/** What each node's edits make of its asset's parts. A node keeps one object for as long as those edits stay the same. */
export class Arrangements {
  readonly #models: Models;
  readonly #known = new WeakMap<Model, Map<NodeId, { edits: ModelEdits; arrangement: Arrangement }>>();

  constructor(models: Models) {
    this.#models = models;
  }

  /**
   * Returns undefined if the node shows its file as it is, or if that is not loaded. The node's own material is left out,
   * since the renderers put it under those of the parts.
   */
  of({ id, asset, parts, explode, variant }: SceneNode): Arrangement | undefined {
    const model = this.#models.loaded(asset);
    if (!model || !(parts || explode || variant !== undefined)) return undefined;
    const known = this.#known.get(model) ?? this.#known.set(model, new Map()).get(model)!;
    const edits = { parts, explode, variant };
    if (!sameItems(Object.values(edits), Object.values(known.get(id)?.edits ?? {})))
      known.set(id, { edits, arrangement: arrange(model, edits) });
    return known.get(id)!.arrangement;
  }
}
