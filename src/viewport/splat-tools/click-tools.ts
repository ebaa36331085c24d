/** The tools that take clicks and leave drags to the camera. */
import { alertOnFailure } from '../../workbench/jobs.ts';
import { focusAt, pick } from '../../workbench/rays/pick.ts';
import { levelGround } from '../../workbench/splats/align.ts';
import { selectSplats, splatColorAt } from '../../workbench/splats/select.ts';
import { paintRuler } from '../guides.ts';
import { ACTIVE_COLOR } from '../overlays/palette.ts';
import type { Pointer, PointerTool } from '../pointer-tool.ts';
import { modeOf, splatToolStore } from './store.ts';

async function selectLike(pointer: Pointer): Promise<void> {
  const color = await splatColorAt(pointer.inFrame);
  const { tolerance, surface } = splatToolStore.getState();
  if (color) await selectSplats({ shape: 'color', color, tolerance }, { mode: modeOf(pointer), surface });
}

export const COLOR_TOOL: PointerTool = {
  cursor: 'crosshair',
  click: (pointer) => void alertOnFailure(selectLike(pointer)),
};

async function addPoint({ inFrame }: Pointer): Promise<void> {
  const hit = await pick(...inFrame);
  const { tool, points: earlier } = splatToolStore.getState();
  if (!hit) return;
  const points = tool === 'ruler' && earlier.length === 2 ? [hit.point] : [...earlier, hit.point];
  if (points.length < 3) return splatToolStore.setState({ points });
  splatToolStore.setState({ points: [] });
  await levelGround(points);
  splatToolStore.setState({ tool: 'rectangle' });
}

/** Gathers the three points of the ground, or the two of a known distance. */
export const POINTS_TOOL: PointerTool = {
  cursor: 'crosshair',
  paint: (shapes, camera) => paintRuler(shapes, camera, splatToolStore.getState().points, ACTIVE_COLOR),
  click(pointer) {
    const adding = alertOnFailure(addPoint(pointer));
    splatToolStore.setState(({ picks }) => ({ picks: [...picks, adding] }));
    void adding.then(() =>
      splatToolStore.setState(({ picks }) => ({ picks: picks.filter((each) => each !== adding) })),
    );
  },
};

export const focusOn = ({ inFrame }: Pointer): void => void alertOnFailure(focusAt(...inFrame));
