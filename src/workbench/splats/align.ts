/** Standing a capture upright and giving it its true size. Its objects move together, and all around them goes along. */
import { z } from 'zod';
import * as quat from '../../geometry/maths/quat.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Motion } from '../../scene/item-transforms.ts';
import { checked } from '../../scene/parse.ts';
import { magnitude, vec3 as point } from '../../scene/schema/values.ts';
import { moveCapture, withCompanions } from '../editing/move-capture.ts';
import type { Workbench } from '../workbench.ts';
import { withTargets, type Target, type TargetOptions } from './targets.ts';

/** Points whose triangle is flatter than this say nothing of a plane. */
const LEAST_SINE = 0.01;

const moveAll = (workbench: Workbench, label: string, targets: readonly Target[], motion: Motion): void =>
  moveCapture(
    workbench,
    label,
    withCompanions(
      workbench,
      targets.map(({ node }) => node),
    ),
    motion,
  );

/** Lays the plane through three points of the world on the grid, with the camera's side of it up. */
export function levelGround(workbench: Workbench, points: readonly Vec3[], options: TargetOptions = {}): Promise<void> {
  return withTargets(workbench, options, (targets) => {
    const [a, b, c] = checked(z.array(point).length(3), points, 'Cannot level the ground');
    const normal = vec3.cross(vec3.normalize(vec3.subtract(b, a)), vec3.normalize(vec3.subtract(c, a)));
    if (vec3.length(normal) < LEAST_SINE) {
      throw new Error(
        'Cannot level the ground: the three points lie on a line. Choose them wide apart, as a triangle.',
      );
    }
    const middle = vec3.scale(vec3.add(a, vec3.add(b, c)), 1 / 3);
    const facesCamera = vec3.dot(normal, vec3.subtract(workbench.session.getState().camera.position, middle)) >= 0;
    const turn = quat.between(vec3.scale(normal, facesCamera ? 1 : -1), [0, 1, 0]);
    moveAll(workbench, 'Level the ground', targets, { pivot: middle, shift: [0, -middle[1], 0], turn });
  });
}

/** Scales about the world's origin, so that two points of the world come to lie `distance` apart. Gives the factor. */
export function setScale(
  workbench: Workbench,
  points: readonly Vec3[],
  distance: number,
  options: TargetOptions = {},
): Promise<number> {
  return withTargets(workbench, options, (targets) => {
    const [a, b] = checked(z.array(point).length(2), points, 'Cannot set the scale');
    const factor = checked(magnitude.positive(), distance, 'Cannot set the scale: distance') / vec3.distance(a, b);
    if (!Number.isFinite(factor)) throw new Error('Cannot set the scale: the two points are the same.');
    moveAll(workbench, 'Set the scale', targets, { pivot: [0, 0, 0], factor });
    return factor;
  });
}
