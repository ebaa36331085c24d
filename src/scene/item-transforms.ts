import * as mat4 from '../geometry/maths/mat4.ts';
import type { Mat4 } from '../geometry/maths/mat4.ts';
import * as quat from '../geometry/maths/quat.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import { IDENTITY_TRANSFORM, type Transform } from './document.ts';
import { updateItems, type Change } from './edits.ts';
import type { KindName } from './item-kinds.ts';
import { kindOfItem, type Item } from './items.ts';
import { worldFromModel } from './transform.ts';

/** An item that `isMovable` has let through. */
export type Movable = Item<'nodes' | KindName>;

/** Scales evenly and turns about the pivot, and then shifts. An uneven scale would shear what is turned. */
export interface Motion {
  readonly pivot: Vec3;
  readonly shift?: Vec3;
  readonly turn?: quat.Quat;
  readonly factor?: number;
}

export const isMovable = (item: Item): item is Movable =>
  item.list === 'nodes' || kindOfItem(item).transform !== undefined;

export function transformOf(item: Movable): Transform {
  if (item.list !== 'nodes') return { ...IDENTITY_TRANSFORM, ...kindOfItem(item).transform!.of(item.value) };
  const { position, rotation, scale } = item.value;
  return { position, rotation, scale };
}

/** Only objects have a size. Other items ignore the scale. */
export function patchFor(item: Movable, { position, rotation, scale }: Transform): object {
  return kindOfItem(item).transform?.patch({ position, rotation }) ?? { position, rotation, scale };
}

export function movedBy(
  { position, rotation, scale }: Transform,
  { pivot, shift = [0, 0, 0], turn, factor }: Motion,
): Transform {
  // A plain shift leaves the other coordinates their exact values.
  if (!turn && factor === undefined) return { position: vec3.add(position, shift), rotation, scale };
  const arm = quat.rotate(turn ?? quat.IDENTITY, vec3.scale(vec3.subtract(position, pivot), factor ?? 1));
  return {
    position: vec3.add(vec3.add(pivot, arm), shift),
    rotation: quat.multiply(turn ?? quat.IDENTITY, rotation),
    scale: vec3.scale(scale, factor ?? 1),
  };
}

export const matrixOf = (motion: Motion): Mat4 => worldFromModel(movedBy(IDENTITY_TRANSFORM, motion));

/** From where the given items stood, so that a drag can hand in the same ones again and again. */
export const moveTogether = (items: readonly Movable[], motion: Motion): Change =>
  updateItems(items.map((item) => [item.value.id, patchFor(item, movedBy(transformOf(item), motion))]));

/** The same motion as it is in another space. Under an uneven scale a turn keeps its angle, so that nothing is sheared. */
export function motionIn(worldFromSpace: Mat4, { pivot, shift, turn, factor }: Motion): Motion {
  const spaceFromWorld = mat4.invert(worldFromSpace);
  const turned = (given: quat.Quat): quat.Quat => {
    const axis = vec3.at(given, 0);
    if (vec3.length(axis) === 0) return given;
    // A mirror reverses the sense of a turn.
    const length = Math.sign(mat4.determinant(worldFromSpace)) * vec3.length(axis);
    return [...vec3.scale(vec3.normalize(mat4.transformDirection(spaceFromWorld, axis)), length), given[3]];
  };
  return {
    pivot: mat4.transformPoint(spaceFromWorld, pivot),
    shift: shift && mat4.transformDirection(spaceFromWorld, shift),
    turn: turn && turned(turn),
    factor,
  };
}

/** What an undo step calls a motion. */
export const verbOf = ({ turn, factor }: Partial<Motion>): string =>
  factor !== undefined ? 'Scale' : turn ? 'Rotate' : 'Move';
