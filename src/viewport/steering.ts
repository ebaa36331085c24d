import { look, orbit, pan, zoom } from '../controls/navigation.ts';
import type { Pointer, Steering } from '../controls/pointers.ts';
import type { Point } from '../controls/screen.ts';
import type { Workbench } from '../workbench/workbench.ts';
import { flyByKeys } from './flight.ts';
import { moveCamera } from './move-camera.ts';

/** The editor's camera: a drag orbits or pans, and the right button looks around and flies. `onMenu` gets right clicks. */
export function steeringOf(
  workbench: Workbench,
  canvas: HTMLCanvasElement,
  onMenu: (pointer: Pointer) => void,
  signal: AbortSignal,
): Steering {
  const panBy = (by: Point): void => moveCamera(workbench, (pose) => pan(pose, by, canvas.clientHeight));
  return {
    pan: panBy,
    zoom: (factor, fromCentre) => moveCamera(workbench, (pose) => zoom(pose, factor, fromCentre, canvas.clientHeight)),
    drag(button, start) {
      if (button === 2) {
        const [flight, before] = [new AbortController(), workbench.session.getState().camera];
        flyByKeys(workbench, AbortSignal.any([signal, flight.signal]));
        const end = (cancelled: boolean): void => {
          flight.abort();
          if (!cancelled && workbench.session.getState().camera === before) onMenu(start);
        };
        return { move: (_, by) => moveCamera(workbench, (pose) => look(pose, by)), end };
      }
      if (button === 1 || start.shift) return { move: (_, by) => panBy(by) };
      return { move: (_, by) => moveCamera(workbench, (pose) => orbit(pose, by)) };
    },
  };
}
