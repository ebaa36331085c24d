/** Photos alone fix no place, turn or size. This chooses them, with y down as the trainers of splats have it. */
import { upperMedian } from '../../geometry/maths/arrays.ts';
import * as quat from '../../geometry/maths/quat.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { metresFromGps } from './gps.ts';
import { leastEigenvector } from '../../geometry/maths/linear.ts';
import * as mat3 from '../../geometry/maths/mat3.ts';
import type { MappedPhoto } from './photo.ts';
import type { Reconstruction } from './reconstruction.ts';
import { applySimilarity, fitSimilarity, meanOf, type Similarity } from '../../geometry/maths/similarity.ts';
import { placedTracks } from './to-model.ts';

/** The cameras' usual distance from their middle, without GPS. */
const RADIUS = 4;
/** GPS is believed if the cameras are spread this many times as far as they are from their fixes. */
const MIN_SPREAD_PER_ERROR = 4;
/** How far off the cameras' own idea of up may be, in radians. */
const UP_DOUBT = 0.2;
const LEAST_ERROR_METRES = 0.3;
const LEVEL_SLOPE = 0.03;
const FEWEST_FIXES = 4;
/** The share of the points that the ground is taken to lie below. */
const ABOVE_GROUND = 0.95;

/**
 * People tilt a camera freely but keep its horizon level, so down is at right angles to the photos' horizontal axes.
 * Where those are all alike, the photos' own down decides. `alsoLevel` are other directions that are known to be level.
 */
function downOf(
  { posed, poses }: Reconstruction,
  photos: readonly MappedPhoto[],
  alsoLevel: readonly vec3.Vec3[] = [],
): vec3.Vec3 {
  const inWorld = (photo: number, direction: vec3.Vec3): vec3.Vec3 =>
    mat3.transform(mat3.transpose(poses[photo]!.rotation), direction);
  const ups = posed.map((photo) => photos[photo].up ?? [0, -1]);
  const levels = [...posed.map((photo, i) => inWorld(photo, [-ups[i][1], ups[i][0], 0])), ...alsoLevel];
  // A camera that looks straight down, as a drone's does, still says which side the ground is on.
  const rough = vec3.normalize(meanOf(posed.map((photo, i) => inWorld(photo, [-ups[i][0], -ups[i][1], 0.05]))));
  const cost = Float64Array.from(mat3.IDENTITY, (_, i) => {
    const [row, column] = [Math.floor(i / 3), i % 3];
    const tilt = levels.reduce((sum, level) => sum + level[row] * level[column], 0) / levels.length;
    return tilt - 0.01 * rough[row] * rough[column];
  });
  const down = vec3.at(leastEigenvector(cost), 0);
  return vec3.dot(down, rough) < 0 ? vec3.scale(down, -1) : down;
}

const centresOf = ({ posed, poses }: Reconstruction): vec3.Vec3[] => posed.map((photo) => poses[photo]!.centre);

function spreadOf(points: readonly vec3.Vec3[]): number {
  const middle = meanOf(points);
  return upperMedian(points.map((point) => vec3.distance(point, middle)));
}

/** Moves the origin to below the cameras' middle, as low as the lowest points but for some strays. */
function grounded(scene: Reconstruction, frame: Pick<Similarity, 'rotation' | 'scale'>): Similarity {
  const centred = { ...frame, from: meanOf(centresOf(scene)), to: [0, 0, 0] } as const;
  const depths = Float64Array.from(
    placedTracks(scene),
    (track) => applySimilarity(centred, vec3.at(scene.positions, track))[1],
  );
  return { ...centred, to: [0, -depths.sort()[Math.floor(ABOVE_GROUND * depths.length)] || 0, 0] };
}

export function uprightFrame(scene: Reconstruction, photos: readonly MappedPhoto[]): Similarity {
  const rotation = mat3.fromQuat(quat.between(downOf(scene, photos), [0, 1, 0]));
  return grounded(scene, { rotation, scale: RADIUS / spreadOf(centresOf(scene)) });
}

/** In metres, with x east and z north. Undefined where GPS is missing, or too rough for so small a capture. */
export function gpsFrame(scene: Reconstruction, photos: readonly MappedPhoto[]): Similarity | undefined {
  const centres = centresOf(scene);
  const fixes = metresFromGps(scene.posed.map((photo) => photos[photo]));
  const all = [...fixes].map(([i, target]) => ({ source: centres[i], target }));
  if (all.length < FEWEST_FIXES) return undefined;
  // A drone on a straight line holds its camera the same way throughout, but its path is level too.
  const levelSteps = all.flatMap(({ source, target }, i) => {
    const other = all[(i + (all.length >> 1)) % all.length];
    const isLevel = Math.abs(target[1] - other.target[1]) < LEVEL_SLOPE * vec3.distance(target, other.target);
    return isLevel ? [vec3.normalize(vec3.subtract(source, other.source))] : [];
  });
  const down = downOf(scene, photos, levelSteps);
  const fit = (some: typeof all, errorMetres: number): { frame: Similarity; errors: number[]; error: number } => {
    const [sources, targets] = [some.map(({ source }) => source), some.map(({ target }) => target)];
    const lever = errorMetres / UP_DOUBT;
    const frame = fitSimilarity(sources, targets, { source: vec3.scale(down, lever), target: [0, lever, 0] });
    const errors = all.map(({ source, target }) => vec3.distance(applySimilarity(frame, source), target));
    return { frame, errors, error: upperMedian(errors) };
  };
  // A receiver's first fixes can be anywhere, so the start is the best of many from three fixes each.
  const random = seededRandom(1);
  const pick = (): (typeof all)[number] => all[Math.floor(random() * all.length)];
  let best = fit(all, LEAST_ERROR_METRES);
  for (let round = 0; round < 50; round++) {
    const other = fit([pick(), pick(), pick()], LEAST_ERROR_METRES);
    if (other.error < best.error) best = other;
  }
  const { errors, error } = best;
  const near = all.filter((_, i) => errors[i] <= 4 * Math.max(error, LEAST_ERROR_METRES));
  if (near.length < FEWEST_FIXES) return undefined;
  best = fit(near, Math.max(error, LEAST_ERROR_METRES));
  const spread = best.frame.scale * spreadOf(near.map(({ source }) => source));
  if (!(spread > MIN_SPREAD_PER_ERROR * Math.max(best.error, LEAST_ERROR_METRES))) return undefined;
  return grounded(scene, best.frame);
}
