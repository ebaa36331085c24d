/**
 * Which way is up in a capture, judged by its shape and by where it lies in its file. Four kinds of evidence are tried
 * in turn: map coordinates, standing on the origin, a floor, and a cut base. Tipping over a capture that stood is worse
 * than leaving one that lies, so a rule in doubt gives no answer.
 */
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { cosine, FURNISHED, isGround, isRoomFloor, LEAST_STRENGTH, type Floor } from './floors.ts';
import { AXES, heightsAlong, quantiles, type Shape } from './shape.ts';

export interface Evidence {
  readonly shape: Shape;
  readonly floors: readonly Floor[];
  /** The format's usual up. */
  readonly usual: Vec3;
  /** A mesh may be a designed thing with flat sides, such as a chair, so more is asked of its floor. */
  readonly isMesh: boolean;
}

const SIDES = AXES.flatMap((axis) => [axis, vec3.scale(axis, -1)]);
/** A direction this close to an axis of the file is that axis. One in a hundred is so by chance. */
const ON_AXIS = cosine(5);
/** A turn of less than this is a tilt, and one of more puts the capture on another side. */
const TILT = cosine(50);

/** Eastings and northings are at least this large, in metres or feet. Heights are less. */
const LEAST_MAP_COORDINATE = 30_000;
/** How far a thing that stands on the origin may hover above it, and sink below it, as shares of its height. */
const [MOST_HOVER, MOST_SINK] = [0.04, 0.1];
/** How many times the best floor must outscore each other one. That a room is lower than it is wide makes up for some. */
const [LEAD, LOW_ROOM_LEAD] = [2, 1.3];
/** A shape that rises by less than this share of its width is a sheet: either land, or the front of a building. */
const SHEET = 0.35;

const axisNear = (direction: Vec3, least = ON_AXIS): Vec3 | undefined =>
  SIDES.find((side) => vec3.dot(side, direction) > least);

/** Two coordinates are those of a map, and the third is a height above the sea. */
function upOfMap({ shape: { middle, unit }, usual }: Evidence): Vec3 | undefined {
  const small = AXES.filter((axis) => Math.abs(vec3.dot(middle, axis)) < Math.max(LEAST_MAP_COORDINATE, 10 * unit));
  if (small.length !== 1) return undefined;
  // A sea bed has negative heights, so the sign cannot overrule the format.
  if (vec3.dot(small[0], usual) !== 0) return usual;
  return vec3.scale(small[0], vec3.dot(middle, small[0]) < 0 ? -1 : 1);
}

/** Whoever cuts a thing out of a capture tends to stand it on the origin: it ends there on one axis, and is centred on two. */
function upOfStanding({ shape: { points, middle, unit }, floors }: Evidence): Vec3 | undefined {
  const spans = AXES.map((axis) => {
    const [low, high] = quantiles(heightsAlong(points, axis), 0.002, 0.998);
    return { axis, size: high - low, origin: (-vec3.dot(middle, axis) / unit - low) / (high - low) };
  });
  const [ending, ...more] = spans.filter(({ origin }) => !(Math.abs(origin - 0.5) < 0.25));
  if (!ending || more.length > 0) return undefined;
  const sink = Math.min(ending.origin, 1 - ending.origin);
  if (!(sink > -MOST_HOVER && sink < MOST_SINK)) return undefined;
  const widest = Math.max(...spans.filter((span) => span !== ending).map(({ size }) => size));
  // A flat thing may hang from a wall by its origin, and a scene with far surroundings may have its camera there.
  if (ending.size < SHEET * widest || widest > 4) return undefined;
  const up = vec3.scale(ending.axis, ending.origin < 0.5 ? 1 : -1);
  // The scan of a room may begin in its doorway.
  const isContrary = (floor: Floor): boolean =>
    floor.strength > LEAST_STRENGTH &&
    floor.lowShare > FURNISHED &&
    !!axisNear(floor.up) &&
    vec3.dot(floor.up, up) < TILT;
  return floors.some(isContrary) ? undefined : up;
}

/** Things gather near a floor, and keep away from a ceiling. */
const scoreOf = ({ strength, lowShare }: Floor): number => strength * (2 * lowShare) ** 2;

/** The share of the surface that would be plumb. */
const wallShare = ({ patches }: Shape, up: Vec3): number =>
  patches.filter(({ normal }) => normal && Math.abs(vec3.dot(normal, up)) < 0.07).length / patches.length;

/** Whether the shape ends in a long, level edge below, as the front of a building does. */
function hasLevelFoot({ patches }: Shape, up: Vec3): boolean {
  const heights = patches.map(({ at }) => vec3.dot(at, up));
  const [bottom, low, top] = quantiles(heights, 0.01, 0.11, 0.99);
  return low - bottom < 0.14 * (top - bottom);
}

/** The floor is a little off the usual level: either the capture is tilted, or the ground slopes. */
function isTilted({ shape, usual, isMesh }: Evidence, floor: Floor): boolean {
  const { up, rise, width, length } = floor;
  const [found, before] = [wallShare(shape, up), wallShare(shape, usual)];
  if (found > 1.5 * before + 0.02) return true;
  // Formats with Z up come from surveys, whose instruments are level.
  const isSite = isGround(floor) && rise > SHEET * width && rise < 0.7 * length;
  return !isMesh && usual[2] === 0 && isSite && before < 1.5 * found + 0.02;
}

/** The floor is where a wall or the ceiling would be, if the capture stood as usual. */
function isOnAnotherSide({ shape, floors, usual, isMesh }: Evidence, floor: Floor): boolean {
  const { up, rise, width, length, strength, lowShare } = floor;
  const usualStrength = floors.find((other) => vec3.dot(other.up, usual) > TILT)?.strength ?? 0;
  const isFlip = vec3.dot(up, usual) < -TILT;
  // A table upside down looks like a floor with posts on it, and a quarry like a plain with a hill.
  if (isFlip && lowShare < FURNISHED) return false;
  const [isSquare, isRoom] = [axisNear(up) !== undefined, isRoomFloor(floor, floors)];
  // The back of a tall, narrow thing on a stand, such as a guitar, is open too.
  const isWideGround = isGround(floor) && width > (isSquare ? 0.35 : 0.5) * length;
  if (rise < SHEET * width && !isRoom) return isSquare && isWideGround && !isFlip && !hasLevelFoot(shape, usual);
  // Axes that were never set are those of a camera, which is mostly held about level.
  if (!isSquare) return !isMesh && isWideGround && strength > 1.5 * LEAST_STRENGTH && usualStrength < strength / 4;
  const isBase = rise > 0.8 * length && usualStrength < strength / 2;
  if (isMesh) return isBase || (isWideGround && floor.cover > 0.8 && floor.area > 0.35 && usualStrength < strength / 2);
  return isBase || isWideGround || isRoom;
}

function upOfFloor(evidence: Evidence): Vec3 | undefined {
  const { floors, usual } = evidence;
  // A large plane square to an axis shows that the axes were set, and then one of them is up.
  const hasSetAxes = floors.some(({ up, strength }) => axisNear(up) && strength > LEAST_STRENGTH);
  const mayBeUp = ({ up }: Floor): boolean => !hasSetAxes || !!axisNear(up) || vec3.dot(up, usual) > cosine(30);
  const [best, ...others] = floors.filter(mayBeUp).sort((a, b) => scoreOf(b) - scoreOf(a));
  if (!best) return undefined;
  const up = axisNear(best.up) ?? best.up;
  // Less is asked of a wide floor that is about where one is expected.
  const isExpected = vec3.dot(up, usual) > TILT && best.rise < 0.5 * best.length;
  if (best.strength < (isExpected ? 0.7 : 1) * LEAST_STRENGTH) return undefined;
  if (vec3.dot(up, usual) === 1) return usual;
  if (vec3.dot(up, usual) > TILT) return isTilted(evidence, best) ? up : undefined;
  const lead = isRoomFloor(best, floors) && best.rise < 0.7 * best.width ? LOW_ROOM_LEAD : LEAD;
  const leads = others.every((other) => scoreOf(best) > lead * scoreOf(other));
  return leads && isOnAnotherSide(evidence, best) ? up : undefined;
}

/** The scan of a bust or a figure is tall, and is cut off exactly square to an axis on one side alone. */
function upOfBase({ floors, usual, isMesh }: Evidence): Vec3 | undefined {
  const isCut = ({ up, cover }: Floor): boolean =>
    cover > 0.15 && (axisNear(up, cosine(2)) !== undefined || vec3.dot(up, usual) > ON_AXIS);
  const [base, another] = floors.filter(isCut);
  const up = isMesh && base && !another && axisNear(base.up);
  if (!up || base.rise < base.length) return undefined;
  // A flat top on a pointed foot is as likely as the reverse.
  return vec3.dot(up, usual) < 0 ? undefined : up;
}

/** Returns a direction of unit length in the file's coordinates, or undefined if the evidence is not clear. */
export const findUp = (evidence: Evidence): Vec3 | undefined =>
  upOfMap(evidence) ?? upOfStanding(evidence) ?? upOfFloor(evidence) ?? upOfBase(evidence);
