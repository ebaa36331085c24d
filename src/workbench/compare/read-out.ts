import * as vec3 from '../../geometry/maths/vec3.ts';
import type { SurfacePoint } from '../../runtime/rays/picker.ts';
import type { Workbench } from '../workbench.ts';
import { deviationStore } from './store.ts';

/** The measured vertex or point that is nearest to a pick on the colour map, and its deviation. */
export function deviationAt(
  workbench: Workbench,
  hit: SurfacePoint | undefined,
): { point: vec3.Vec3; distance: number } | undefined {
  const survey = deviationStore(workbench).getState().shown?.survey;
  if (!hit || hit.node !== survey?.node.id) return undefined;
  const { positions, distances, origin } = survey.measured;
  const [x, y, z] = vec3.subtract(hit.point, origin);
  let [nearest, least] = [0, Infinity];
  for (let at = 0; at < positions.length; at += 3) {
    const squared = (positions[at] - x) ** 2 + (positions[at + 1] - y) ** 2 + (positions[at + 2] - z) ** 2;
    if (squared < least) [nearest, least] = [at / 3, squared];
  }
  return { point: vec3.add(origin, vec3.at(positions, nearest)), distance: distances[nearest] };
}
