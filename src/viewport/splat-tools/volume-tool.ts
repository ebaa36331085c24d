import type { Camera } from '../../geometry/cameras/camera.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { IDENTITY_TRANSFORM, type Transform } from '../../scene/document.ts';
import { pick } from '../../workbench/rays/pick.ts';
import { commitDraft, showDraft } from '../../workbench/splats/draft.ts';
import { worldFromUnit, type SplatVolume } from '../../workbench/splats/region.ts';
import type { Workbench } from '../../workbench/workbench.ts';
import { Gizmo, type GizmoSubject } from '../gizmo/gizmo.ts';
import { targetDistance } from '../../controls/navigation.ts';
import { NEUTRAL_COLOR, UNDERLAY } from '../overlays/palette.ts';
import type { Shapes } from '../overlays/shapes.ts';
import type { Pointer } from '../pointer-tool.ts';
import { splatToolStore, type SplatToolState } from './store.ts';

const RING_STEPS = 64;
/** Of the distance to the point that the camera orbits. */
const FIRST_RADIUS = 0.16;

export function currentVolume(
  workbench: Workbench,
  { tool, volume }: SplatToolState = splatToolStore(workbench).getState(),
): SplatVolume | undefined {
  if (!volume || (tool !== 'sphere' && tool !== 'box')) return undefined;
  const { position: center, rotation, scale } = volume;
  return tool === 'box'
    ? { shape: tool, center, rotation, size: vec3.scale(scale, 2) }
    : { shape: tool, center, radius: scale[0] };
}

export function placeVolume(workbench: Workbench, patch: Partial<Transform> = {}): void {
  const { camera } = workbench.session.getState();
  const radius = FIRST_RADIUS * targetDistance(camera);
  const { volume = { ...IDENTITY_TRANSFORM, position: camera.target, scale: [radius, radius, radius] as const } } =
    splatToolStore(workbench).getState();
  splatToolStore(workbench).setState({ volume: { ...volume, ...patch }, volumePending: true });
}

/** Selects what the volume shows, if that has not been done yet. */
export function takeUpVolume(workbench: Workbench): void {
  const { volumePending, mode } = splatToolStore(workbench).getState();
  const region = currentVolume(workbench);
  if (!volumePending || !region) return;
  splatToolStore(workbench).setState({ volumePending: false });
  void workbench.jobs.alertOnFailure(commitDraft(workbench, { region, mode }));
}

/** Shows what the volume would select, until the function that it returns is called. */
export function previewVolume(workbench: Workbench): () => void {
  const store = splatToolStore(workbench);
  const show = (now: SplatToolState, before: SplatToolState): void => {
    const region = now.volumePending ? currentVolume(workbench, now) : undefined;
    if (region) showDraft(workbench, { region, mode: now.mode });
    else if (before.volumePending) showDraft(workbench, undefined);
  };
  // A command can place the volume before the splat tools have begun.
  show(store.getState(), store.getState());
  return store.subscribe(show);
}

function subject(workbench: Workbench): GizmoSubject | undefined {
  const { tool, volume, volumeGizmo } = splatToolStore(workbench).getState();
  if (!volume) return undefined;
  const move = (dragged: Transform): void => {
    // Whichever handle stretches a sphere, it stays one.
    const radius =
      volume.scale[0] *
      (dragged.scale.map((part, axis) => part / volume.scale[axis]).find((ratio) => ratio !== 1) ?? 1);
    placeVolume(
      workbench,
      tool === 'sphere' && volumeGizmo === 'scale' ? { scale: [radius, radius, radius] } : dragged,
    );
  };
  return { mode: volumeGizmo, transform: volume, pivotInModel: [0, 0, 0], move, end() {} };
}

function edgesOf({ shape }: SplatVolume): [Vec3, Vec3][] {
  if (shape === 'box') {
    const corners = bounds.corners({ min: [-1, -1, -1], max: [1, 1, 1] });
    return corners.flatMap((corner, index) =>
      [1, 2, 4].filter((bit) => !(index & bit)).map((bit): [Vec3, Vec3] => [corner, corners[index | bit]]),
    );
  }
  const onRing = (axis: number, step: number): Vec3 => {
    const angle = (2 * Math.PI * step) / RING_STEPS;
    const parts = [0, Math.cos(angle), Math.sin(angle)];
    return [parts[axis], parts[(axis + 1) % 3], parts[(axis + 2) % 3]];
  };
  return [0, 1, 2].flatMap((axis) =>
    Array.from({ length: RING_STEPS }, (_, step): [Vec3, Vec3] => [onRing(axis, step), onRing(axis, step + 1)]),
  );
}

/** A sphere or a box with a gizmo. A click on a surface puts its centre there. */
export class VolumeTool extends Gizmo {
  readonly #workbench: Workbench;
  constructor(workbench: Workbench) {
    super(workbench, () => subject(workbench));
    this.#workbench = workbench;
  }

  override paint(shapes: Shapes, camera: Camera): void {
    const volume = currentVolume(this.#workbench);
    if (!volume) return;
    const matrix = worldFromUnit(volume);
    const edges = edgesOf(volume).map((edge) => edge.map((end) => mat4.transformPoint(matrix, end)));
    for (const [from, to] of edges) shapes.segment(camera, from, to, 3.5, UNDERLAY);
    for (const [from, to] of edges) shapes.segment(camera, from, to, 1.5, [...NEUTRAL_COLOR, 1]);
    super.paint(shapes, camera);
  }

  click({ inFrame }: Pointer): void {
    void this.#workbench.jobs.alertOnFailure(
      pick(this.#workbench, ...inFrame).then((hit) => hit && placeVolume(this.#workbench, { position: hit.point })),
    );
  }
}
