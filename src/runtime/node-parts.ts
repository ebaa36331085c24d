import { carriedAt } from '../geometry/animation/carried.ts';
import type { Moment } from '../geometry/animation/posed-model.ts';
import {
  arrange,
  hasMovedParts,
  partState,
  type Arrangement,
  type ModelEdits,
  type PartState,
} from '../geometry/models/arrange.ts';
import type { Model } from '../geometry/models/model.ts';
import { arrangedBounds, ownTriangles } from '../geometry/models/part-sizes.ts';
import type { PartId } from '../geometry/models/parts.ts';
import { onceForEach } from '../geometry/work/once-for-each.ts';
import type { NodeId, SceneNode } from '../scene/document.ts';
import type { SceneRuntime } from './scene-runtime.ts';
import type { AssetInfo } from './state.ts';
import { sameItems } from './watch.ts';

/** A node's parts as its edits leave them. Boxes are in the model's space, and are those of the rest pose. */
export class NodeParts {
  readonly model: Model;
  readonly arrangement: Arrangement;
  /** The same list costs nothing the second time. */
  readonly boundsOf = onceForEach((ids: readonly PartId[]) => arrangedBounds(this.model, this.arrangement, ids));
  readonly #edits: ModelEdits;
  #posed: { readonly key: string; readonly arrangement: Arrangement } | undefined;
  #shown: Pick<AssetInfo, 'bounds' | 'triangles'> | undefined;

  constructor(model: Model, edits: ModelEdits) {
    this.model = model;
    this.#edits = edits;
    this.arrangement = arrange(model, edits);
  }

  /** The box of the parts that are shown, and their triangles. */
  get shown(): Pick<AssetInfo, 'bounds' | 'triangles'> {
    if (this.#shown) return this.#shown;
    const counts = ownTriangles(this.model);
    let triangles = 0;
    for (let id = 0; id < counts.length; id++) if (this.stateOf(id).shown) triangles += counts[id];
    return (this.#shown = { triangles, bounds: arrangedBounds(this.model, this.arrangement) });
  }

  /** The arrangement at a moment of a clip, in which moved parts ride on their parents. */
  at(moment: Moment | undefined): Arrangement {
    if (!moment || !hasMovedParts(this.#edits)) return this.arrangement;
    const key = `${moment.clip} ${moment.seconds}`;
    if (this.#posed?.key !== key)
      this.#posed = { key, arrangement: arrange(this.model, this.#edits, undefined, carriedAt(this.model, moment)) };
    return this.#posed.arrangement;
  }

  stateOf(id: PartId): PartState {
    return partState(this.arrangement, id);
  }
}

type Latest = Map<NodeId, { readonly edits: ModelEdits; readonly parts: NodeParts }>;

/** An exploded node is also asked for as it is assembled, and neither answer may displace the other. */
const latestOf = onceForEach((): Record<'assembled' | 'exploded', Latest> => ({
  assembled: new Map(),
  exploded: new Map(),
}));

/** The node with its exploded view closed, which is how it is measured and placed. */
export const assembledNode = (node: SceneNode): SceneNode => (node.explode ? { ...node, explode: undefined } : node);

/**
 * Undefined until the node's asset is loaded. A node keeps one object for as long as its edits of parts stay the same. Its
 * own material is left out, since the renderers put that under those of the parts.
 */
export function partsOf(
  runtime: SceneRuntime,
  { id, asset, parts, explode, variant }: SceneNode,
): NodeParts | undefined {
  const model = runtime.models.loaded(asset);
  if (!model) return undefined;
  const [latest, edits] = [latestOf(model)[explode ? 'exploded' : 'assembled'], { parts, explode, variant }];
  if (!sameItems(Object.values(edits), Object.values(latest.get(id)?.edits ?? {})))
    latest.set(id, { edits, parts: new NodeParts(model, edits) });
  return latest.get(id)!.parts;
}

/** Undefined if the node shows its file as it is. */
export const arrangementOf = (runtime: SceneRuntime, node: SceneNode, moment?: Moment): Arrangement | undefined =>
  node.parts || node.explode || node.variant !== undefined ? partsOf(runtime, node)?.at(moment) : undefined;
