/** Stands the captures of a drop upright, and looks at a place from inside. `ops/upright` finds out how. */
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Quat } from '../../geometry/maths/quat.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Model } from '../../geometry/models/model.ts';
import { openInWorker } from '../../ops/open-in-worker.ts';
import type { Judgement } from '../../ops/upright/judge.ts';
import { judgeTaskOf } from '../../ops/upright/sample.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import { modelBounds, nodeBounds, visibleNodes } from '../../runtime/node-bounds.ts';
import { fetchLevels } from '../../runtime/streaming/side-files.ts';
import { poseSchema, type CameraPose, type NodeId, type SceneNode } from '../../scene/document.ts';
import { nodeById, updateNode } from '../../scene/edits.ts';
import { standingRotation } from '../../scene/placement.ts';
import { worldFromModel } from '../../scene/transform.ts';
import type { AssetContent } from '../../storage/assets.ts';
import { goToView } from '../editing/saved-views.ts';
import { dismissOffers, showOffer } from '../offers.ts';
import { frameBox, frameItems } from '../view/framing.ts';
import type { Workbench } from '../workbench.ts';

/** A streamed scene is judged by its coarsest level that has the first of these counts of splats, unless it has the second. */
const [FEWEST_LEVEL_SPLATS, MOST_LEVEL_SPLATS] = [5000, 1_000_000];
/** Objects that overlap, and differ in size by less than this factor, may be in the same coordinates. */
const LIKE_SIZE = 4;
/** Land that is less high than this share of its width is seen from higher up. */
const FLAT = 0.15;

async function withSomeSplats(model: Model, content: AssetContent, signal: AbortSignal): Promise<Model> {
  if (!model.levels) return model;
  const { chunks } = model.levels;
  const counts = chunks[0].levels.map((_, level) =>
    chunks.reduce((sum, { levels }) => sum + (levels.at(level)?.count ?? 0), 0),
  );
  const level = Math.max(
    0,
    counts.findLastIndex((count) => count >= FEWEST_LEVEL_SPLATS),
  );
  if (counts[level] > MOST_LEVEL_SPLATS) return model;
  const files = await fetchLevels(content, level, { signal, onProgress() {} });
  return openInWorker({ name: content.entry, entry: content.entry, files }, { signal });
}

function mayShareAxes(a: bounds.Bounds, b: bounds.Bounds): boolean {
  const [small, large] = [a, b].map(bounds.longestSide).sort((x, y) => x - y);
  // Tiles of a survey lie side by side.
  const isNear = a.min.every((min, axis) => min - b.max[axis] < small / 2 && b.min[axis] - a.max[axis] < small / 2);
  return isNear && large < LIKE_SIZE * small;
}

const isAlone = (workbench: Workbench, id: NodeId): boolean =>
  visibleNodes(workbench.runtime).every((node) => node.id === id);

/** An undo step of its own. The camera goes along with a lone object, so that Undo does not swing that out of view. */
function turn(workbench: Workbench, label: string, id: NodeId, rotation: Quat): void {
  const node = nodeById(workbench.scene, id);
  const worldMove = isAlone(workbench, id)
    ? mat4.multiply(worldFromModel({ ...node, rotation }), mat4.invert(worldFromModel(node)))
    : undefined;
  const { camera } = workbench.session.getState();
  workbench.history.edit(label, updateNode(id, { rotation }), { worldMove });
  workbench.session.setState({ camera });
  frameItems(workbench);
}

/** The offer lasts until the node is turned in any way. */
function offerTurn(workbench: Workbench, id: NodeId, message: string, action: string, accept: () => void): void {
  const { rotation } = nodeById(workbench.scene, id);
  showOffer(workbench, { node: id, isAboutUp: true, message, action, accept });
  const stop = workbench.history.subscribe(({ scene }) => {
    if (String(scene.nodes.find((node) => node.id === id)?.rotation) === String(rotation)) return;
    stop();
    dismissOffers(workbench, ({ node, isAboutUp }) => node === id && !!isAboutUp);
  });
}

/** Returns whether it stands. Turning one of two objects in the same coordinates would part them, so that is only offered. */
function standUp(workbench: Workbench, node: SceneNode, rotation: Quat): boolean {
  const { runtime } = workbench;
  const { id, name } = node;
  const stand = (): void => turn(workbench, `Stand up ${name}`, id, rotation);
  const hasPartner = workbench.scene.nodes.some(
    (other) =>
      other.id !== id &&
      [modelBounds, nodeBounds].some((boxOf) => mayShareAxes(boxOf(runtime, node), boxOf(runtime, other))),
  );
  if (hasPartner) {
    offerTurn(workbench, id, `${name} does not seem to be upright.`, 'Stand it up', stand);
    return false;
  }
  stand();
  const turnBack = (): void => turn(workbench, `Turn back ${name}`, id, node.rotation);
  offerTurn(workbench, id, `${name} was turned to stand upright.`, 'Turn back', turnBack);
  return true;
}

function lookAt(workbench: Workbench, node: SceneNode, { sight, box, side }: Judgement): void {
  const [matrix, now] = [worldFromModel(node), workbench.session.getState().camera];
  const moveTo = (camera: CameraPose): void => {
    if (poseSchema.safeParse(camera).success) workbench.session.setState({ camera });
  };
  if (sight) {
    const [position, target] = [sight.position, sight.target].map((point) => mat4.transformPoint(matrix, point));
    moveTo({ position, target, fieldOfViewDegrees: now.fieldOfViewDegrees });
  } else if (box) {
    const inWorld = bounds.transform(box, matrix);
    const [width, height, depth] = bounds.size(inWorld);
    const isFlat = height < FLAT * Math.min(width, depth);
    if (side || isFlat) {
      const [x, , z] = side ? mat4.transformDirection(matrix, side) : vec3.subtract(now.position, now.target);
      moveTo({ ...now, position: vec3.add(now.target, [x, Math.hypot(x, z) * (isFlat ? 1 : 0.4), z]) });
    }
    frameBox(workbench, inWorld);
  }
}

export class FirstPicture {
  readonly #workbench: Workbench;
  readonly #signal: AbortSignal;
  readonly #judgements = new Map<Model, Judgement>();
  readonly #late: Promise<void>[] = [];

  constructor(workbench: Workbench, signal: AbortSignal) {
    this.#workbench = workbench;
    this.#signal = signal;
  }

  /** Resolves when the model may be shown. A streamed one need not wait for a level to be read, and is turned afterwards. */
  async judge(model: Model, content: AssetContent): Promise<void> {
    const judging = this.#judge(model, content);
    if (model.levels) this.#late.push(judging);
    else await judging;
  }

  /** Acts on the judgements, once their models have joined the scene as these nodes. */
  async present(ids: readonly NodeId[]): Promise<void> {
    const workbench = this.#workbench;
    this.#act(ids);
    if (this.#late.length === 0) return;
    const [{ nodes }, { camera }] = [workbench.scene, workbench.session.getState()];
    await Promise.all(this.#late);
    // Whoever has begun to work meanwhile is left alone.
    if (workbench.scene.nodes === nodes && workbench.session.getState().camera === camera) this.#act(ids);
  }

  /** Never rejects: a model that cannot be judged opens as it is, and a fault in its files is reported by what draws them. */
  async #judge(model: Model, content: AssetContent): Promise<void> {
    const signal = this.#signal;
    try {
      const task = judgeTaskOf(await withSomeSplats(model, content, signal), content.entry);
      if (task) this.#judgements.set(model, await runInWorker('judgeContent', task, { signal }));
    } catch {
      this.#judgements.delete(model);
    }
  }

  #act(ids: readonly NodeId[]): void {
    const workbench = this.#workbench;
    for (const node of workbench.scene.nodes.filter(({ id }) => ids.includes(id))) {
      const model = workbench.runtime.models.loaded(node.asset);
      const judgement = model && this.#judgements.get(model);
      if (!judgement) continue;
      this.#judgements.delete(model);
      if (judgement.up && !standUp(workbench, node, standingRotation(judgement.up))) continue;
      // A list of cameras that came with it knows better where to stand.
      const view = model.cameras?.length ? undefined : workbench.scene.savedViews.find((each) => each.node === node.id);
      if (view) goToView(workbench, view.id);
      else if (isAlone(workbench, node.id)) lookAt(workbench, nodeById(workbench.scene, node.id), judgement);
    }
  }
}
