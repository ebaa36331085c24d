/** The tools that take clicks and leave drags to the camera. */
import { focusAt, pick } from '../../workbench/rays/pick.ts';
import { levelGround } from '../../workbench/splats/align.ts';
import { selectSplats, splatColorAt } from '../../workbench/splats/select.ts';
import type { Workbench } from '../../workbench/workbench.ts';
import { ACTIVE_COLOR } from '../overlays/palette.ts';
import type { Pointer, PointerTool } from '../pointer-tool.ts';
import { paintRuler } from '../ruler.ts';
import { modeOf, splatToolStore } from './store.ts';

async function selectLike(workbench: Workbench, pointer: Pointer): Promise<void> {
  const color = await splatColorAt(workbench, pointer.inFrame);
  const { tolerance, surface } = splatToolStore(workbench).getState();
  if (color)
    await selectSplats(workbench, { shape: 'color', color, tolerance }, { mode: modeOf(workbench, pointer), surface });
}

export const colorTool = (workbench: Workbench): PointerTool => ({
  cursor: 'crosshair',
  click: (pointer) => void workbench.jobs.alertOnFailure(selectLike(workbench, pointer)),
});

async function addPoint(workbench: Workbench, { inFrame }: Pointer): Promise<void> {
  const hit = await pick(workbench, ...inFrame);
  const { tool, points: earlier } = splatToolStore(workbench).getState();
  if (!hit) return;
  const points = tool === 'ruler' && earlier.length === 2 ? [hit.point] : [...earlier, hit.point];
  if (points.length < 3) return splatToolStore(workbench).setState({ points });
  splatToolStore(workbench).setState({ points: [] });
  await levelGround(workbench, points);
  splatToolStore(workbench).setState({ tool: 'rectangle' });
}

/** Gathers the three points of the ground, or the two of a known distance. */
export const pointsTool = (workbench: Workbench): PointerTool => ({
  cursor: 'crosshair',
  paint: (shapes, camera) => paintRuler(shapes, camera, splatToolStore(workbench).getState().points, ACTIVE_COLOR),
  click(pointer) {
    const adding = workbench.jobs.alertOnFailure(addPoint(workbench, pointer));
    splatToolStore(workbench).setState(({ picks }) => ({ picks: [...picks, adding] }));
    void adding.then(() =>
      splatToolStore(workbench).setState(({ picks }) => ({ picks: picks.filter((each) => each !== adding) })),
    );
  },
});

export const focusOn = (workbench: Workbench, { inFrame }: Pointer): void =>
  void workbench.jobs.alertOnFailure(focusAt(workbench, ...inFrame));
