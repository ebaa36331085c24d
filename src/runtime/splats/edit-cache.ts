import type { GpuModel } from '../../engine/frame/gpu-model.ts';
import type { PageCopies } from '../../engine/select/page-copies.ts';
import type * as masks from '../../geometry/splats/mask.ts';
import type { SplatEdits } from '../../geometry/splats/splat-edits.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { MAX_UNDO_STEPS, type Step } from '../../scene/history.ts';
import { assetsOfNode, editKeyOf } from '../../scene/splat-nodes.ts';
import type { Engine } from '../engine.ts';
import type { Reaction } from '../reaction.ts';
import type { EditedInfo } from '../state.ts';
import { isStreamed } from '../streaming/whole.ts';
import { sameItems, type Changes } from '../watch.ts';

/** One node's splat edits, as they are on the GPU. */
export interface AppliedEdits {
  readonly key: string;
  readonly bases: readonly GpuModel[];
  /** By the text of their stored form. */
  readonly decoded: ReadonlyMap<string, masks.Mask>;
  /** These three are absent if it failed. */
  readonly edits?: SplatEdits;
  readonly model?: GpuModel;
  readonly copies?: PageCopies;
  /** The undo step of the drag that it is a frame of. Only the next frame of that drag may write over it. */
  readonly drag?: Step;
}

type MeasureEdited = (engine: Engine, node: SceneNode, model: GpuModel) => Promise<EditedInfo>;

/** Gives each node with splat edits a model of its own. A scene without such edits never fetches the code that applies them. */
export class SplatEditCache {
  readonly #engine: Engine;
  readonly #changes: Changes;
  readonly #applied = new Map<NodeId, AppliedEdits>();
  /** By edit key, the oldest first. With these, a node's figures are right as soon as it is duplicated or an edit is undone. */
  readonly #earlierInfos = new Map<string, EditedInfo>();
  readonly #following: Reaction;
  /** The nodes that had no edits when the scene was last followed. */
  #plain: ReadonlySet<NodeId> = new Set();

  constructor(engine: Engine, changes: Changes) {
    const { runtime } = (this.#engine = engine);
    this.#changes = changes;
    this.#following = engine.react({
      sources: [runtime.history, runtime.session],
      inputs: () => [runtime.scene.nodes, runtime.session.getState().assets],
      run: () => this.#follow(),
    });
  }

  /** Straight after an Undo, the GPU may still hold edits that the document has lost. */
  get isEmpty(): boolean {
    return this.#applied.size === 0;
  }

  /** A node in view stays as it was until its edits are applied, but one that has just come must not show what was deleted. */
  modelOf({ id, splatEdits }: SceneNode, unedited: GpuModel | undefined): GpuModel | undefined {
    if (this.#applied.has(id)) return this.#applied.get(id)!.model;
    return !splatEdits || this.#plain.has(id) ? unedited : undefined;
  }

  /** The edits that the node's model shows, if those are its present ones and the model has all its splats. */
  of(node: SceneNode): SplatEdits | undefined {
    if (isStreamed(this.#engine.runtime, node)) return undefined;
    const applied = this.#applied.get(node.id);
    if (!node.splatEdits) return applied ? undefined : { steps: [] };
    return applied?.key === editKeyOf(node) ? applied.edits : undefined;
  }

  earlierInfo(node: SceneNode): EditedInfo | undefined {
    return this.#earlierInfos.get(editKeyOf(node));
  }

  caughtUp(): Promise<void> {
    return this.#following.caughtUp();
  }

  /** Releases what was made from a model that is being evicted. Its figures stay. */
  dropThoseOf(base: GpuModel): void {
    for (const [id, { bases, copies }] of this.#applied) {
      if (!bases.includes(base)) continue;
      copies?.release();
      this.#applied.delete(id);
    }
  }

  release(): void {
    for (const { copies } of this.#applied.values()) copies?.release();
    this.#applied.clear();
  }

  async #follow(): Promise<void> {
    const { runtime } = this.#engine;
    const { nodes } = runtime.scene;
    const edited = nodes.filter((node) => node.splatEdits && !isStreamed(runtime, node));
    if (edited.length + this.#applied.size > 0) await this.#apply(edited);
    this.#plain = new Set(nodes.flatMap(({ id, splatEdits }) => (splatEdits ? [] : id)));
  }

  /** All nodes change in the same frame. One whose assets are still loading is left for a later call. */
  async #apply(nodes: readonly SceneNode[]): Promise<void> {
    const [engine, applied] = [this.#engine, this.#applied];
    const { prepareEdits, measureEdited } = await import('./apply-edits.ts');
    const basesOf = (node: SceneNode): GpuModel[] =>
      assetsOfNode(node).flatMap((asset) => engine.residency.assetModel(asset) ?? []);
    const due: { node: SceneNode; bases: GpuModel[]; run: () => AppliedEdits }[] = [];
    const dropped = [...applied.keys()].filter((id) => !nodes.some((node) => node.id === id));
    for (const node of nodes) {
      const [before, bases] = [applied.get(node.id), basesOf(node)];
      if (before?.key === editKeyOf(node) && sameItems(before.bases, bases)) continue;
      if (bases.length === assetsOfNode(node).length) {
        due.push({ node, bases, run: await prepareEdits(engine, node, bases, before) });
      } else if (before || this.#plain.has(node.id)) dropped.push(node.id);
    }
    if (due.length + dropped.length === 0) return;

    const replaced: PageCopies[] = [];
    const descriptions: Promise<unknown>[] = [];
    await engine.inTurn(() => {
      for (const id of [...dropped, ...due.map(({ node }) => node.id)]) {
        const { copies } = applied.get(id) ?? {};
        if (copies) replaced.push(copies);
        applied.delete(id);
      }
      for (const { node, bases, run } of due) {
        if (!sameItems(bases, basesOf(node))) continue;
        const result = run();
        applied.set(node.id, result);
        const description = engine.runtime.jobs.alertOnFailure(
          engine.unlessLost(this.#describe(node, result, measureEdited)),
        );
        // The next frame of a drag does not wait for figures to be read back.
        if (!result.drag) descriptions.push(description);
      }
      this.#changes.announce();
    });
    if (dropped.length > 0) this.#forgetInfos(dropped);
    void engine.retire(() => replaced.forEach((copies) => copies.release()));
    await Promise.all(descriptions);
  }

  async #describe(node: SceneNode, { model, drag }: AppliedEdits, measure: MeasureEdited): Promise<void> {
    if (!model) return;
    const info = await measure(this.#engine, node, model);
    if (this.#applied.get(node.id)?.model !== model) return;
    if (!drag) this.#earlierInfos.set(editKeyOf(node), info);
    if (this.#earlierInfos.size > MAX_UNDO_STEPS) this.#earlierInfos.delete(this.#earlierInfos.keys().next().value!);
    this.#engine.runtime.session.setState(({ editedInfo }) => ({ editedInfo: { ...editedInfo, [node.id]: info } }));
  }

  #forgetInfos(ids: readonly NodeId[]): void {
    this.#engine.runtime.session.setState(({ editedInfo }) => ({
      editedInfo: Object.fromEntries(Object.entries(editedInfo).filter(([id]) => !ids.includes(id))),
    }));
  }
}
