import type { CameraPose } from '../scene/document.ts';
import { sessionStore } from '../scene/session-store.ts';

export function moveCamera(move: (pose: CameraPose) => CameraPose): void {
  sessionStore.setState(({ camera }) => ({ camera: move(camera) }));
}
