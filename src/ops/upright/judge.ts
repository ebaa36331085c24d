import type { Bounds } from '../../geometry/maths/bounds.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { findUp, type Evidence } from './find-up.ts';
import { openSide, sightOfPlace, wholeBox, type Sight } from './first-view.ts';
import { findFloors } from './floors.ts';
import { shapeOf } from './shape.ts';

export interface JudgeTask extends Pick<Evidence, 'usual' | 'isMesh'> {
  /** x, y and z of each point. */
  readonly sample: Float64Array;
  /** The file says that `usual` is up. */
  readonly declaresUp: boolean;
}

/** In the file's coordinates. */
export interface Judgement {
  /** Only if the content clearly shows an up other than the usual one. */
  readonly up?: Vec3;
  /** Only for a place, which is best seen from inside. */
  readonly sight?: Sight;
  /** What to frame of splats or points that are no place. */
  readonly box?: Bounds;
  /** The side to look from, if walls hide the others. */
  readonly side?: Vec3;
}

/** Finds which way is up in a model, and where to look at it from. */
export function judgeContent({ sample, usual, isMesh, declaresUp }: JudgeTask): Judgement {
  const shape = shapeOf(sample);
  if (!shape) return {};
  const floors = findFloors(shape);
  const up = (!declaresUp && findUp({ shape, floors, usual, isMesh })) || usual;
  // Of the meshes that declare their up, only those of a building's size are judged.
  const sight = sightOfPlace(shape, floors, up, isMesh && declaresUp);
  const inFile = (point: Vec3): Vec3 => vec3.add(shape.middle, vec3.scale(point, shape.unit));
  const turn = vec3.distance(up, usual) > 0 ? { up } : {};
  if (sight) return { ...turn, sight: { position: inFile(sight.position), target: inFile(sight.target) } };
  if (isMesh) return turn;
  const { min, max } = wholeBox(shape);
  return { ...turn, box: { min: inFile(min), max: inFile(max) }, side: openSide(floors, up) };
}
