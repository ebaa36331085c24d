/** Which photos each photo is compared with, and at which depths. */
import { pixelOf, rayThrough, type Camera } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';

export const PARTNERS = 4;
/** Rays that meet at this angle fix a depth well, and their patches still look alike. */
const BEST_ANGLE = (8 * Math.PI) / 180;
const [LEAST_ANGLE, WIDEST_ANGLE] = [BEST_ANGLE / 10, 5 * BEST_ANGLE];
/** As multiples of the usual depth. The ground comes nearer than the points that were found on it. */
const [NEAREST, FARTHEST] = [0.35, 30];
const [FEWEST_PLANES, MOST_PLANES] = [16, 256];
const SAMPLED_POINTS = 1000;
const FEWEST_IN_VIEW = 10;

export interface SweepPlan {
  /** Indices of cameras, the best first. */
  readonly partners: readonly number[];
  readonly planes: number;
  /** One over the depth of the first plane, and its step to the next. */
  readonly farthest: number;
  readonly spacing: number;
}

export interface Station {
  readonly camera: Camera;
  readonly viewFromWorld: mat4.Mat4;
}

/** The depth of a point, or 0 if it lies outside the picture by more than `margin` of its sides. */
function depthInView({ camera, viewFromWorld }: Station, point: vec3.Vec3, margin = 0): number {
  const inView = mat4.transformPoint(viewFromWorld, point);
  const [x, y] = pixelOf(camera, inView);
  const offCentre = Math.max(Math.abs(x / camera.width - 0.5), Math.abs(y / camera.height - 0.5));
  return inView[2] > 0 && offCentre <= 0.5 + margin ? inView[2] : 0;
}

/** `distance` stands in for the usual depth where the camera sees too few of `positions`. */
export function planSweep(
  stations: readonly Station[],
  index: number,
  positions: Float64Array,
  distance: number,
): SweepPlan {
  const [{ camera }, count, depths] = [stations[index], positions.length / 3, [] as number[]];
  for (let point = 0; point < count; point += Math.ceil(count / SAMPLED_POINTS)) {
    const depth = depthInView(stations[index], vec3.at(positions, point));
    if (depth > 0) depths.push(depth);
  }
  depths.sort((a, b) => a - b);
  // Points that are hidden behind the subject count too, so the lower third is nearer the truth than the median.
  const usual = depths.length < FEWEST_IN_VIEW ? distance : depths[Math.floor(depths.length / 3)];
  const { origin, direction } = rayThrough(camera, camera.width / 2, camera.height / 2);
  const focus = vec3.add(origin, vec3.scale(direction, usual));
  const back = vec3.normalize(vec3.scale(direction, -1));

  const ranked = stations.flatMap((other, partner) => {
    const depth = depthInView(other, focus, 0.1);
    if (depth === 0) return [];
    const angle = vec3.distance(back, vec3.normalize(vec3.subtract(mat4.column(other.camera.worldFromView, 3), focus)));
    const zoom = (other.camera.fx * usual) / (camera.fx * depth);
    const misfit = Math.log(angle / BEST_ANGLE) ** 2 + 8 * Math.log(zoom) ** 2;
    return angle > LEAST_ANGLE && angle < WIDEST_ANGLE ? { partner, angle, misfit } : [];
  });
  const chosen = ranked.sort((a, b) => a.misfit - b.misfit).slice(0, PARTNERS);
  // From one plane to the next, a patch moves by about a pixel in the partners.
  const movePx = (camera.fx * chosen.reduce((sum, { angle }) => sum + angle / chosen.length, 0)) / NEAREST;
  const planes = Math.round(Math.min(MOST_PLANES, Math.max(FEWEST_PLANES, movePx)));
  return {
    partners: chosen.map(({ partner }) => partner),
    planes,
    farthest: 1 / (FARTHEST * usual),
    spacing: 1 / (NEAREST * usual * planes),
  };
}
