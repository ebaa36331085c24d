import * as bounds from '../../geometry/maths/bounds.ts';
import type { Camera } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { IDENTITY_TRANSFORM, type Transform } from '../../scene/document.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { alertOnFailure } from '../../workbench/jobs.ts';
import { pick } from '../../workbench/rays/pick.ts';
import { commitDraft, showDraft } from '../../workbench/splats/paint.ts';
import { worldFromUnit, type SplatVolume } from '../../workbench/splats/region.ts';
import { Gizmo, type GizmoSubject } from '../gizmo/gizmo.ts';
import { targetDistance } from '../navigation.ts';
import { NEUTRAL_COLOR } from '../overlays/palette.ts';
import type { Shapes } from '../overlays/shapes.ts';
import type { Pointer } from '../pointer-tool.ts';
import { splatToolStore, type SplatToolState } from './store.ts';

const RING_STEPS = 64;
/** Of the distance to the point that the camera orbits. */
const FIRST_RADIUS = 0.16;

export function currentVolume({ tool, volume }: SplatToolState = splatToolStore.getState()): SplatVolume | undefined {
  if (!volume || (tool !== 'sphere' && tool !== 'box')) return undefined;
  const { position: center, rotation, scale } = volume;
  return tool === 'box'
    ? { shape: tool, center, rotation, size: vec3.scale(scale, 2) }
    : { shape: tool, center, radius: scale[0] };
}

export function placeVolume(patch: Partial<Transform> = {}): void {
  const { camera } = sessionStore.getState();
  const radius = FIRST_RADIUS * targetDistance(camera);
  const { volume = { ...IDENTITY_TRANSFORM, position: camera.target, scale: [radius, radius, radius] as const } } =
    splatToolStore.getState();
  splatToolStore.setState({ volume: { ...volume, ...patch }, volumePending: true });
}

/** Selects what the volume shows, if that has not been done yet. */
export function takeUpVolume(): void {
  const { volumePending, mode } = splatToolStore.getState();
  const region = currentVolume();
  if (!volumePending || !region) return;
  splatToolStore.setState({ volumePending: false });
  void alertOnFailure(commitDraft({ region, mode }));
}

splatToolStore.subscribe((now, before) => {
  const region = now.volumePending ? currentVolume(now) : undefined;
  if (region) showDraft({ region, mode: now.mode });
  else if (before.volumePending) showDraft(undefined);
});

function subject(): GizmoSubject | undefined {
  const { tool, volume, volumeGizmo } = splatToolStore.getState();
  if (!volume) return undefined;
  const move = (dragged: Transform): void => {
    // Whichever handle stretches a sphere, it stays one.
    const radius =
      volume.scale[0] *
      (dragged.scale.map((part, axis) => part / volume.scale[axis]).find((ratio) => ratio !== 1) ?? 1);
    placeVolume(tool === 'sphere' && volumeGizmo === 'scale' ? { scale: [radius, radius, radius] } : dragged);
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
  constructor() {
    super(subject);
  }

  override paint(shapes: Shapes, camera: Camera): void {
    const volume = currentVolume();
    if (!volume) return;
    const matrix = worldFromUnit(volume);
    for (const edge of edgesOf(volume)) {
      const [from, to] = edge.map((end) => mat4.transformPoint(matrix, end));
      shapes.segment(camera, from, to, 1.5, [...NEUTRAL_COLOR, 0.95]);
    }
    super.paint(shapes, camera);
  }

  click({ inFrame }: Pointer): void {
    void alertOnFailure(pick(...inFrame).then((hit) => hit && placeVolume({ position: hit.point })));
  }
}
