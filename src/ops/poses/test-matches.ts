/** Features and matches as known cameras would give them, without any picture. */
import { lookAt } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { PhotoFacts } from '../../geometry/captures/photo-facts.ts';
import { fisheyeFocal, tellingPairs } from './fisheye.ts';
import { workingSide } from './lens.ts';
import { kindOf, type MappedPhoto } from './photo.ts';
import type { TrueCamera } from './test-room.ts';
import { MIN_MATCHES, verifyPairs, withPoints, type VerifiedPair } from './verify.ts';

export interface TruePoint {
  readonly position: vec3.Vec3;
  /** It is seen only from within 60 degrees of this direction. */
  readonly facing: vec3.Vec3;
  /** Points that share this look alike, and are matched with each other. */
  readonly look: number;
}

export interface TestCapture {
  readonly photos: MappedPhoto[];
  readonly pairs: VerifiedPair[];
}

const NOISE_PX = 0.5;
const WRONG_SHARE = 0.1;
const FURTHEST = 12;

export const TEST_LENS = { width: 1000, height: 750, focal: 900, k1: -0.06 };

/** With y down, as the mapper's results have it. */
export const cameraAt = (position: vec3.Vec3, target: vec3.Vec3, lens = TEST_LENS): TrueCamera => ({
  ...lens,
  worldFromView: lookAt(position, target, [0, -1, 0]),
});

export const onCircle = (radius: number, turns: number, y = 0): vec3.Vec3 => [
  radius * Math.cos(2 * Math.PI * turns),
  y,
  radius * Math.sin(2 * Math.PI * turns),
];

/** A rough round wall about the y axis, facing out, or with a negative radius, in. */
export function roundWall(count: number, radius: number, roughness: number, height: number, seed = 1): TruePoint[] {
  const random = seededRandom(seed);
  return Array.from({ length: count }, (_, i) => {
    const turns = random();
    const position = onCircle(radius + roughness * (random() - 0.5), turns, height * (random() - 0.5));
    return { position, facing: onCircle(1, turns), look: 1e6 * seed + i };
  });
}

/** Every pair of photos that shares enough is matched, with noise and some wrong matches, and then verified. */
export function testCapture(cameras: readonly (TrueCamera & PhotoFacts)[], points: readonly TruePoint[]): TestCapture {
  const random = seededRandom(7);
  const seenBy = new Map<number, [photo: number, feature: number][]>();
  const photos = cameras.map(({ worldFromView, focal, k1, isFisheye, ...rest }, photo): MappedPhoto => {
    const [viewFromWorld, centre, keypoints] = [
      mat4.invert(worldFromView),
      mat4.column(worldFromView, 3),
      [] as number[],
    ];
    for (const { position, facing, look } of points) {
      const back = vec3.subtract(centre, position);
      if (vec3.dot(back, back) > FURTHEST ** 2 || vec3.dot(facing, vec3.normalize(back)) < 0.5) continue;
      const [x, y, depth] = mat4.transformPoint(viewFromWorld, position);
      const tangent = Math.hypot(x, y) / depth;
      const square = (isFisheye ? Math.atan(tangent) : tangent) ** 2;
      const [u, v] = [x, y].map(
        (along) =>
          (focal * along * Math.sqrt(square) * (1 + k1 * square)) / Math.hypot(x, y) +
          NOISE_PX * 2 * (random() - random()),
      );
      if (depth <= 0 || (square > 1 && !isFisheye) || Math.abs(u) >= rest.width / 2 || Math.abs(v) >= rest.height / 2)
        continue;
      seenBy.set(look, [...(seenBy.get(look) ?? []), [photo, keypoints.length / 3]]);
      keypoints.push(u + rest.width / 2, v + rest.height / 2, 1.5);
    }
    return {
      ...rest,
      name: `${photo}`,
      keypoints: new Float32Array(keypoints),
      colors: new Uint32Array(keypoints.length / 3),
    };
  });
  const lists = new Map<number, number[]>();
  for (const sightings of seenBy.values()) {
    for (const [i, [second, right]] of sightings.entries()) {
      for (const [first, feature] of sightings.slice(0, i).filter(([first]) => first !== second)) {
        const key = first * photos.length + second;
        const other = random() < WRONG_SHARE ? Math.floor(random() * photos[second].colors.length) : right;
        lists
          .set(key, lists.get(key) ?? [])
          .get(key)!
          .push((feature << 16) | other);
      }
    }
  }
  const matched = [...lists].flatMap(([key, matches]) => {
    const pair = [Math.floor(key / photos.length), key % photos.length] as const;
    return matches.length < MIN_MATCHES ? [] : { pair, matches: new Uint32Array(matches) };
  });
  const telling = tellingPairs(photos, matched);
  const focals = new Map(
    [...telling].map(([kind, some]) => [
      kind,
      fisheyeFocal(
        some.map((each) => withPoints(photos, each)),
        workingSide(photos[some[0].pair[0]]),
      ),
    ]),
  );
  const judged = photos.map((photo) => ({ ...photo, fisheyeFocal: focals.get(kindOf(photo)) }));
  return { photos: judged, pairs: verifyPairs(matched.map((each) => withPoints(judged, each))) };
}
