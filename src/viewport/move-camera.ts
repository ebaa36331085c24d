import type { CameraPose } from '../scene/document.ts';
import type { Workbench } from '../workbench/workbench.ts';

export function moveCamera(workbench: Workbench, move: (pose: CameraPose) => CameraPose): void {
  workbench.session.setState(({ camera }) => ({ camera: move(camera) }));
}
