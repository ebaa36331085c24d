import { HEADINGS, MAX_STEP_SECONDS, SPRINT, TARGET_DISTANCES_PER_SECOND } from '../controls/flight-keys.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import type { Workbench } from '../workbench/workbench.ts';
import { moveCamera } from './move-camera.ts';
import { fly, targetDistance } from '../controls/navigation.ts';

/** Flies the camera by the keys until `signal` aborts. Meanwhile those keys reach no shortcut. */
export function flyByKeys(workbench: Workbench, signal: AbortSignal): void {
  const held = new Map<string, Vec3>();
  let sprinting = false;
  let lastMs = performance.now();

  const onKey = (event: KeyboardEvent): void => {
    sprinting = event.shiftKey;
    const heading = HEADINGS[event.code];
    if (!heading) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === 'keydown') held.set(event.code, heading);
    else held.delete(event.code);
  };

  const step = (): void => {
    if (signal.aborted) return;
    const nowMs = performance.now();
    const seconds = Math.min(MAX_STEP_SECONDS, (nowMs - lastMs) / 1000);
    lastMs = nowMs;
    if (held.size > 0) {
      const heading = vec3.normalize([...held.values()].reduce(vec3.add));
      const distances = seconds * TARGET_DISTANCES_PER_SECOND * (sprinting ? SPRINT : 1);
      moveCamera(workbench, (pose) => fly(pose, vec3.scale(heading, distances * targetDistance(pose))));
    }
    requestAnimationFrame(step);
  };

  addEventListener('keydown', onKey, { signal, capture: true });
  addEventListener('keyup', onKey, { signal, capture: true });
  // A key that is let go in another window sends no event here.
  addEventListener('blur', () => held.clear(), { signal });
  requestAnimationFrame(step);
}
