import type { GpuModel } from '../../engine/frame/gpu-model.ts';
import { prepareHits } from '../../engine/select/hits.ts';
import { PaintedSplats, preparePaint, type Paint } from '../../engine/select/painted-splats.ts';
import type { Camera } from '../../geometry/cameras/camera.ts';
import { MAX_OPACITY } from '../../geometry/splats/splat-opacity.ts';
import type { DrawnObject } from '../../runtime/draw-list.ts';
import type { Engine } from '../../runtime/engine.ts';
import type { Override } from '../../runtime/overrides.ts';
import type { Watched } from '../../runtime/watch.ts';
import type { NodeId } from '../../scene/document.ts';
import type { Workbench } from '../workbench.ts';
import { testOf, type SplatRegion } from './region.ts';
import { viewportCamera } from './select.ts';
import { splatStore, type DraftSelection } from './store.ts';
import { currentTargets, type Target } from './targets.ts';
import { weighView, type SceneWeights } from './weights.ts';

interface Painted {
  readonly source: GpuModel;
  readonly paint: Paint;
  readonly splats: PaintedSplats;
  /** What it was last painted from. */
  inputs: readonly unknown[];
  draft?: DraftSelection;
}

export const PAINTS = {
  selected: { tint: [1, 0.95, 0, 0.8], opacities: [0, MAX_OPACITY] },
  // Floaters are often too faint to see.
  marked: { tint: [1, 0.1, 0.25, 1], opacities: [0.4, MAX_OPACITY] },
  removed: { tint: [0, 0, 0, 0], opacities: [0, 0] },
} as const satisfies Record<string, Paint>;

/** The part of a brush stroke that has been added since `before`, if it is the same stroke. */
function continuation({ region }: DraftSelection, before: DraftSelection | undefined): SplatRegion | undefined {
  const old = before?.region;
  if (region.shape !== 'brush' || old?.shape !== 'brush') return undefined;
  const continues = old.points[0] === region.points[0] && old.radius === region.radius;
  return continues ? { ...region, points: region.points.slice(old.points.length - 1) } : undefined;
}

/** Shows the selection, a stroke in progress, the locks and the floaters in the viewport. */
export class SelectionPaint implements Override {
  readonly follows: Watched;
  readonly #workbench: Workbench;
  readonly #engine: Engine;
  readonly #painted = new Map<NodeId, Painted>();
  #surface: { readonly camera: Camera | undefined; readonly weights: SceneWeights } | undefined;

  constructor(workbench: Workbench, engine: Engine) {
    this.#workbench = workbench;
    this.#engine = engine;
    this.follows = {
      sources: [workbench.history, workbench.session, splatStore(workbench)],
      inputs() {
        const { scope, floaters, floatersShown, tinted, draft } = splatStore(workbench).getState();
        const nodes = scope === 'selected' && workbench.session.getState().selectedNodes;
        return [workbench.history.getState().splatSelection, nodes, floaters, floatersShown, tinted, draft];
      },
    };
  }

  async apply(objects: readonly DrawnObject[]): Promise<readonly DrawnObject[]> {
    const { residency } = this.#engine;
    const [targets, { floaters, draft }] = [
      currentTargets(this.#workbench, this.#engine),
      splatStore(this.#workbench).getState(),
    ];
    if (targets.length > 0) await this.#repaint(targets, floaters ? undefined : draft);
    else await this.#surfaceFor(undefined);
    for (const [id, { source, splats }] of this.#painted) {
      const node = this.#workbench.scene.nodes.find((each) => each.id === id && residency.modelOf(each) === source);
      // One whose new edits are still on their way keeps its paint for that moment.
      if (node && (targets.some((target) => target.node.id === id) || !residency.edits.of(node))) continue;
      splats.release();
      this.#painted.delete(id);
    }
    return objects.map((object) => {
      const painted = this.#painted.get(object.node);
      return painted?.source.splats === object.model.splats
        ? { ...object, model: object.model.withSplats(painted.splats.sets) }
        : object;
    });
  }

  release(): void {
    this.#surface?.weights.release();
    for (const { splats } of this.#painted.values()) splats.release();
  }

  /** Measured once for a stroke, during which the view stands still. */
  async #surfaceFor(shown: DraftSelection | undefined): Promise<SceneWeights | undefined> {
    const engine = this.#engine;
    if (this.#surface && (!shown?.surface || this.#surface.camera !== shown.camera)) {
      this.#surface.weights.release();
      this.#surface = undefined;
    }
    if (shown?.surface && !this.#surface) {
      this.#surface = {
        camera: shown.camera,
        weights: await weighView(engine, shown.camera ?? viewportCamera(this.#workbench, engine)),
      };
    }
    return this.#surface?.weights;
  }

  async #repaint(targets: readonly Target[], shown: DraftSelection | undefined): Promise<void> {
    const engine = this.#engine;
    const { gpu } = engine;
    const { floaters, floatersShown, tinted } = splatStore(this.#workbench).getState();
    const paint = PAINTS[floaters ? floatersShown : 'selected'];
    const [kernel, mark, weights] = await Promise.all([preparePaint(gpu), prepareHits(gpu), this.#surfaceFor(shown)]);
    gpu.submit('paint splats', (recorder) => {
      for (const target of targets) {
        const { node, model: source, edits } = target;
        const selection = floaters ? floaters.get(node.id) : tinted ? target.selection : undefined;
        let painted = this.#painted.get(node.id);
        if (!painted && !selection && !edits.locked && !shown) continue;
        if (painted?.source !== source || painted.paint !== paint) {
          const splats = new PaintedSplats(gpu, recorder, source.splats, paint, painted?.splats);
          painted?.splats.release();
          painted = { source, paint, splats, inputs: [] };
          this.#painted.set(node.id, painted);
        }
        const { splats, inputs: before } = painted;
        const inputs = [true, selection, edits.locked, shown];
        if (inputs.every((input, at) => input === before[at])) continue;
        if (shown !== painted.draft) {
          const added = shown && continuation(shown, painted.draft);
          if (!added) recorder.clear(splats.draft);
          const test = shown && testOf(added ?? shown.region, shown.camera ?? viewportCamera(this.#workbench, engine));
          if (test) mark(recorder, target, test, splats.draft, weights?.of(node.id));
        }
        splats.update(recorder, kernel, { selection, locked: edits.locked, mode: shown?.mode ?? 'add' });
        Object.assign(painted, { inputs, draft: shown });
      }
    });
  }
}
