/** The exploded view, in which each part moves away from the centre of its parent. */
import * as bounds from '../maths/bounds.ts';
import { onceForEach } from '../work/once-for-each.ts';
import type { Model } from './model.ts';
import { partBounds, partBoxes } from './part-sizes.ts';
import { childParts, NO_PART } from './parts.ts';

/**
 * How far parts move for their distance from their parent's centre, after this many forks of the tree above them. At one
 * rate for all levels the steps would add up to a move away from the model's centre, and no subassembly would stand out.
 */
const rateAfter = (forks: number): number => 2 / (2 + forks);

/** Three numbers for each part: how far it moves in model space, with its ancestors, when `explode` is 1. */
export const explodeOffsets = onceForEach((model: Model): Float64Array => {
  const { parts } = model;
  const boxes = partBoxes(model);
  const isEmpty = (id: number): boolean => !(boxes[6 * id] <= boxes[6 * id + 3]);
  const middle = (id: number, axis: number): number => (boxes[6 * id + axis] + boxes[6 * id + 3 + axis]) / 2;
  const whole = bounds.center(
    childParts(parts, NO_PART).reduce((box, root) => bounds.union(box, partBounds(model, root)), bounds.EMPTY),
  );

  // These two have a place for `NO_PART`, ahead of the first part's.
  const [filledChildren, forks] = [new Uint32Array(parts.length + 1), new Uint32Array(parts.length + 1)];
  parts.forEach(({ parent }, id) => (filledChildren[parent + 1] += Number(!isEmpty(id))));
  const offsets = new Float64Array(3 * parts.length);
  parts.forEach(({ parent }, id) => {
    forks[id + 1] = forks[parent + 1] + Number(filledChildren[parent + 1] > 1);
    for (let axis = 0; axis < 3; axis++) {
      const away = isEmpty(id) ? 0 : middle(id, axis) - (parent === NO_PART ? whole[axis] : middle(parent, axis));
      const inherited = parent === NO_PART ? 0 : offsets[3 * parent + axis];
      offsets[3 * id + axis] = inherited + rateAfter(forks[parent + 1]) * away;
    }
  });
  return offsets;
});
