/** Moves the selected splats by a frame, which the gizmo and the number boxes both hold. */
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { IDENTITY_TRANSFORM, type Scene, type Transform } from '../../scene/document.ts';
import { currentScene, endGesture } from '../../scene/scene-store.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { Follower } from '../../workbench/follower.ts';
import { SPLAT_DRAGS, splatSummaryStore } from '../../workbench/splats/summary.ts';
import { transformSplats } from '../../workbench/splats/edit.ts';
import { Gizmo } from '../gizmo/gizmo.ts';
import type { GizmoMode } from '../gizmo/handles.ts';
import type { PointerTool } from '../pointer-tool.ts';
import { focusOn } from './click-tools.ts';
import { splatToolStore } from './store.ts';

/** The frame that the splats have followed so far, and the scene that this left. */
let followed: { frame: Transform; scene: Scene } | undefined;

/** The pointer may be faster than the GPU, and then only its latest place counts. */
const follower = new Follower(async () => {
  const { frame } = splatToolStore.getState();
  const from = followed?.frame;
  if (!frame || !from || frame === from) return;
  const change = mat4.multiply(worldFromModel(frame), mat4.invert(worldFromModel(from)));
  try {
    await transformSplats(change, SPLAT_DRAGS.gizmo);
    followed = { frame, scene: currentScene() };
  } catch (error) {
    splatToolStore.setState({ frame: from });
    throw error;
  }
});

export function moveFrame(frame: Transform): void {
  splatToolStore.setState({ frame });
  follower.request();
}

export const releaseFrame = (): void => void follower.caughtUp().then(endGesture);

// Any other change, such as a new selection or an Undo, stands the frame upright in the middle of the selection again.
splatSummaryStore.subscribe(({ selectionBounds, selected, scene }, before) => {
  const isOwnDoing = followed?.scene === scene && selected === before.selected;
  if (followed && (isOwnDoing || followed.frame !== splatToolStore.getState().frame)) return;
  const frame = bounds.isEmpty(selectionBounds)
    ? undefined
    : { ...IDENTITY_TRANSFORM, position: bounds.center(selectionBounds) };
  followed = frame && scene && { frame, scene };
  splatToolStore.setState({ frame });
});

export function selectionGizmo(mode: GizmoMode): PointerTool {
  const gizmo = new Gizmo(() => {
    const { frame } = splatToolStore.getState();
    return frame && { mode, transform: frame, pivotInModel: [0, 0, 0], move: moveFrame, end: releaseFrame };
  });
  return Object.assign(gizmo, { doubleClick: focusOn });
}
