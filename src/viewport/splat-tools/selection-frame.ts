/** Moves the selected splats by a frame, which the gizmo and the number boxes both hold. */
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { latestOnly } from '../../runtime/reaction.ts';
import { IDENTITY_TRANSFORM, type Transform } from '../../scene/document.ts';
import type { Revision } from '../../scene/history.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { transformSplats } from '../../workbench/splats/edit.ts';
import { splatStore } from '../../workbench/splats/store.ts';
import { SPLAT_DRAGS } from '../../workbench/splats/summary.ts';
import { perWorkbench, type Workbench } from '../../workbench/workbench.ts';
import { Gizmo } from '../gizmo/gizmo.ts';
import type { GizmoMode } from '../gizmo/handles.ts';
import type { Pointer, PointerTool } from '../pointer-tool.ts';
import { focusOn } from './click-tools.ts';
import { splatToolStore } from './store.ts';

interface Following {
  /** The frame that the splats have followed so far, and the revision that this left. */
  followed?: { readonly frame: Transform; readonly revision: Revision };
  readonly moves: ReturnType<typeof latestOnly<void>>;
}

const followingOf = perWorkbench((workbench): Following => ({
  moves: latestOnly(workbench.jobs, () => followFrame(workbench)),
}));

async function followFrame(workbench: Workbench): Promise<void> {
  const [following, { frame }] = [followingOf(workbench), splatToolStore(workbench).getState()];
  const from = following.followed?.frame;
  if (!frame || !from || frame === from) return;
  const change = mat4.multiply(worldFromModel(frame), mat4.invert(worldFromModel(from)));
  try {
    await transformSplats(workbench, change, SPLAT_DRAGS.gizmo);
    following.followed = { frame, revision: workbench.history.getState() };
  } catch (error) {
    splatToolStore(workbench).setState({ frame: from });
    throw error;
  }
}

export function moveFrame(workbench: Workbench, frame: Transform): void {
  splatToolStore(workbench).setState({ frame });
  followingOf(workbench).moves.send();
}

export const releaseFrame = (workbench: Workbench): void =>
  void followingOf(workbench).moves.caughtUp().then(workbench.history.endGesture);

/** Any change but the frame's own, such as a new selection or an Undo, stands it upright in the middle of the selection again. */
export function keepFrameOnSelection(workbench: Workbench): () => void {
  const following = followingOf(workbench);
  return splatStore(workbench).subscribe(({ summary }, before) => {
    if (summary === before.summary) return;
    const [{ selectionBounds, selected, revision }, { followed }] = [summary, following];
    const isOwnDoing =
      followed?.revision.scene === revision?.scene &&
      followed?.revision.splatSelection === revision?.splatSelection &&
      selected === before.summary.selected;
    if (followed && (isOwnDoing || followed.frame !== splatToolStore(workbench).getState().frame)) return;
    const frame = bounds.isEmpty(selectionBounds)
      ? undefined
      : { ...IDENTITY_TRANSFORM, position: bounds.center(selectionBounds) };
    following.followed = frame && revision && { frame, revision };
    splatToolStore(workbench).setState({ frame });
  });
}

export function selectionGizmo(workbench: Workbench, mode: GizmoMode): PointerTool {
  const gizmo = new Gizmo(workbench, () => {
    const { frame } = splatToolStore(workbench).getState();
    return (
      frame && {
        mode,
        transform: frame,
        pivotInModel: [0, 0, 0],
        move: (frame) => moveFrame(workbench, frame),
        end: () => releaseFrame(workbench),
      }
    );
  });
  return Object.assign(gizmo, { doubleClick: (pointer: Pointer) => focusOn(workbench, pointer) });
}
