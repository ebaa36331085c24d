/** Shows the selection, a stroke in progress, the locks and the floaters in the viewport, while the splat tool is chosen. */
import type { GpuModel } from '../../engine/frame/gpu-model.ts';
import { prepareHits } from '../../engine/select/hits.ts';
import { PaintedSplats, preparePaint, type Paint } from '../../engine/select/painted-splats.ts';
import type { Camera } from '../../geometry/cameras/camera.ts';
import type { SelectMode } from '../../geometry/splats/select-mode.ts';
import type { NodeId } from '../../scene/document.ts';
import { MAX_OPACITY } from '../../geometry/splats/splat-opacity.ts';
import { currentScene } from '../../scene/scene-store.ts';
import { sessionStore } from '../../scene/session-store.ts';
import type { Engine, NodeObject } from '../engine.ts';
import { markViewportObjects, redraw } from '../view/frames.ts';
import { appliedEdits } from './models.ts';
import { testOf, type SplatRegion } from './region.ts';
import { selectSplats, viewportCamera } from './select.ts';
import { splatSelectionStore } from './selection.ts';
import { currentTargets, type Target } from './targets.ts';
import { weighView, type SceneWeights } from './weights.ts';

/** A selection that is still being made. It stays on the GPU, so a frame shows it without waiting for a readback. */
export interface Draft {
  readonly region: SplatRegion;
  readonly mode: SelectMode;
  readonly surface?: boolean;
  readonly camera?: Camera;
}

interface Painted {
  readonly source: GpuModel;
  readonly paint: Paint;
  readonly splats: PaintedSplats;
  readonly model: GpuModel;
  /** What it was last painted from. */
  inputs: readonly unknown[];
  draft?: Draft;
}

interface Canvas {
  readonly painted: Map<NodeId, Painted>;
  surface?: { readonly camera: Camera | undefined; readonly weights: SceneWeights };
}

const PAINTS = {
  selected: { tint: [1, 0.95, 0, 0.8], opacities: [0, MAX_OPACITY] },
  // Floaters are often too faint to see.
  marked: { tint: [1, 0.1, 0.25, 1], opacities: [0.4, MAX_OPACITY] },
  removed: { tint: [0, 0, 0, 0], opacities: [0, 0] },
} as const satisfies Record<string, Paint>;

const canvases = new WeakMap<Engine, Canvas>();
let draft: Draft | undefined;

export function showDraft(next: Draft | undefined): void {
  if (next === draft) return;
  draft = next;
  redraw();
}

/** Selects what a draft shows. The draft stays in view until then, so that nothing flickers. */
export async function commitDraft(finished: Draft): Promise<void> {
  showDraft(finished);
  try {
    await selectSplats(finished.region, finished);
  } finally {
    if (draft === finished) showDraft(undefined);
  }
}

/** The part of a brush stroke that has been added since `before`, if it is the same stroke. */
function continuation({ region }: Draft, before: Draft | undefined): SplatRegion | undefined {
  const old = before?.region;
  if (region.shape !== 'brush' || old?.shape !== 'brush') return undefined;
  const continues = old.points[0] === region.points[0] && old.radius === region.radius;
  return continues ? { ...region, points: region.points.slice(old.points.length - 1) } : undefined;
}

/** Measured once for a stroke, during which the view stands still. */
async function surfaceFor(engine: Engine, canvas: Canvas, shown: Draft | undefined): Promise<SceneWeights | undefined> {
  if (canvas.surface && (!shown?.surface || canvas.surface.camera !== shown.camera)) {
    canvas.surface.weights.release();
    canvas.surface = undefined;
  }
  if (shown?.surface && !canvas.surface) {
    canvas.surface = {
      camera: shown.camera,
      weights: await weighView(engine, shown.camera ?? viewportCamera(engine)),
    };
  }
  return canvas.surface?.weights;
}

async function repaint(
  engine: Engine,
  canvas: Canvas,
  targets: readonly Target[],
  shown: Draft | undefined,
): Promise<void> {
  const { gpu } = engine;
  const { floaters, floatersShown, tinted } = splatSelectionStore.getState();
  const paint = PAINTS[floaters ? floatersShown : 'selected'];
  const [kernel, mark, weights] = await Promise.all([
    preparePaint(gpu),
    prepareHits(gpu),
    surfaceFor(engine, canvas, shown),
  ]);
  gpu.submit('paint splats', (recorder) => {
    for (const target of targets) {
      const { node, model: source, edits } = target;
      const selection = floaters ? floaters.get(node.id) : tinted ? target.selection : undefined;
      let painted = canvas.painted.get(node.id);
      if (!painted && !selection && !edits.locked && !shown) continue;
      if (painted?.source !== source || painted.paint !== paint) {
        const splats = new PaintedSplats(gpu, recorder, source.splats, paint, painted?.splats);
        painted?.splats.release();
        painted = { source, paint, splats, model: source.withSplats(splats.sets), inputs: [] };
        canvas.painted.set(node.id, painted);
      }
      const { splats, inputs: before } = painted;
      const inputs = [true, selection, edits.locked, shown];
      if (inputs.every((input, at) => input === before[at])) continue;
      if (shown !== painted.draft) {
        const added = shown && continuation(shown, painted.draft);
        if (!added) recorder.clear(splats.draft);
        const test = shown && testOf(added ?? shown.region, shown.camera ?? viewportCamera(engine));
        if (test) mark(recorder, target, test, splats.draft, weights?.of(node.id));
      }
      splats.update(recorder, kernel, { selection, locked: edits.locked, mode: shown?.mode ?? 'add' });
      Object.assign(painted, { inputs, draft: shown });
    }
  });
}

markViewportObjects(async (engine, objects): Promise<readonly NodeObject[]> => {
  const canvas: Canvas = canvases.get(engine) ?? { painted: new Map() };
  canvases.set(engine, canvas);
  const active = splatSelectionStore.getState().editing;
  const targets = active ? currentTargets(engine) : [];
  if (targets.length > 0)
    await repaint(engine, canvas, targets, splatSelectionStore.getState().floaters ? undefined : draft);
  else await surfaceFor(engine, canvas, undefined);
  for (const [id, { source, splats }] of canvas.painted) {
    const node = currentScene().nodes.find((each) => each.id === id && engine.modelOf(each) === source);
    // One whose new edits are still on their way keeps its paint for that moment.
    if (active && node && (targets.some((target) => target.node.id === id) || !appliedEdits(engine, node))) continue;
    splats.release();
    canvas.painted.delete(id);
  }
  return objects.map((object) => ({ ...object, model: canvas.painted.get(object.node)?.model ?? object.model }));
});

splatSelectionStore.subscribe(redraw);
sessionStore.subscribe((now, before) => {
  if (now.selection !== before.selection && splatSelectionStore.getState().scope === 'selected') redraw();
});
