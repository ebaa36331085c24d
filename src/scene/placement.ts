import * as bounds from '../geometry/maths/bounds.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import type { UpAxis } from '../geometry/models/model.ts';
import * as quat from '../geometry/maths/quat.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { Transform } from './document.ts';
import { worldFromModel } from './transform.ts';

/** An import this many times larger or smaller than the scene is offered a fit. */
const MISFIT_RATIO = 10;

const HALF = Math.SQRT1_2;

/** The turn that points each axis of a file at the world's +Y. */
export const STANDING_ROTATIONS: Readonly<Record<UpAxis, quat.Quat>> = {
  '+x': [0, 0, HALF, HALF],
  '-x': [0, 0, -HALF, HALF],
  '+y': quat.IDENTITY,
  '-y': [0, 0, 1, 0],
  '+z': [-HALF, 0, 0, HALF],
  '-z': [HALF, 0, 0, HALF],
};

/** The turn that points any direction of a file at the world's +Y: that of the nearest axis, and then the least tilt. */
export function standingRotation(up: vec3.Vec3): quat.Quat {
  const rotation = STANDING_ROTATIONS[upAxisOf({ rotation: quat.between(up, [0, 1, 0]) })];
  return up.filter(Boolean).length === 1
    ? rotation
    : quat.multiply(quat.between(quat.rotate(rotation, up), [0, 1, 0]), rotation);
}

/** The axis of the file that points most nearly up. */
export function upAxisOf({ rotation }: Pick<Transform, 'rotation'>): UpAxis {
  const turn = mat4.compose([0, 0, 0], rotation, [1, 1, 1]);
  const rises = [turn[1], turn[5], turn[9]];
  const axis = rises.reduce((best, rise, index) => (Math.abs(rise) > Math.abs(rises[best]) ? index : best), 0);
  return `${rises[axis] > 0 ? '+' : '-'}${(['x', 'y', 'z'] as const)[axis]}`;
}

const worldBox = (modelBox: bounds.Bounds, transform: Transform): bounds.Bounds =>
  bounds.transform(modelBox, worldFromModel(transform));

/** The middle of a box's bottom face. */
const footOf = (box: bounds.Bounds): vec3.Vec3 => [bounds.center(box)[0], box.min[1], bounds.center(box)[2]];

function standingAt(foot: vec3.Vec3, modelBox: bounds.Bounds, transform: Transform): Transform {
  const shift = vec3.subtract(foot, footOf(worldBox(modelBox, transform)));
  return { ...transform, position: vec3.add(transform.position, shift) };
}

/**
 * An object that was never moved turns about its file's origin, so the parts of an assembly stay together. One that
 * was placed keeps standing where it stands.
 */
export function stoodUp(modelBox: bounds.Bounds, transform: Transform, axis: UpAxis): Transform {
  const turned = { position: transform.position, rotation: STANDING_ROTATIONS[axis], scale: transform.scale };
  if (bounds.isEmpty(modelBox) || vec3.length(transform.position) === 0) return turned;
  return standingAt(footOf(worldBox(modelBox, transform)), modelBox, turned);
}

/**
 * As large as the scene is tall, or a quarter of its length if it is flat, and on its floor. It stands beside the scene,
 * since inside it might be hidden. With nothing to go by, it is one unit large and stands on the origin.
 */
export function fitted(
  modelBox: bounds.Bounds,
  { position, rotation, scale }: Transform,
  scene: bounds.Bounds,
): Transform {
  if (bounds.isEmpty(modelBox)) return { position, rotation, scale };
  const wanted = Math.max(bounds.size(scene)[1], bounds.longestSide(scene) / 4) || 1;
  const factor = wanted / (bounds.longestSide(worldBox(modelBox, { position, rotation, scale })) || wanted);
  const scaled = { position, rotation, scale: vec3.scale(scale, factor) };
  if (bounds.isEmpty(scene)) return standingAt([0, 0, 0], modelBox, scaled);
  const x = scene.max[0] + 0.1 * wanted + bounds.size(worldBox(modelBox, scaled))[0] / 2;
  return standingAt([x, scene.min[1], bounds.center(scene)[2]], modelBox, scaled);
}

/**
 * For each import, how many times larger than the scene it is, or nothing if it fits. Where the imports are all there
 * is, the one of middle size stands for the scene.
 */
export function misfitRatios(importSizes: readonly number[], sceneSize: number): (number | undefined)[] {
  const sorted = importSizes.filter((size) => size > 0).sort((a, b) => a - b);
  const reference = sceneSize || sorted[Math.floor((sorted.length - 1) / 2)];
  return importSizes.map((size) => {
    const misfit = size >= reference * MISFIT_RATIO || size * MISFIT_RATIO <= reference;
    return size > 0 && misfit ? size / reference : undefined;
  });
}
