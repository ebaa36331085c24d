import { describe, expect, test } from 'vitest';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import { meanError } from '../../geometry/captures/sparse-model.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { mapPhotos } from './map.ts';
import { meanOf } from '../../geometry/maths/similarity.ts';
import { cameraAt, onCircle, roundWall, TEST_LENS, testCapture } from './test-matches.ts';
import { poseErrors } from './test-room.ts';

const times = (length, make) => Array.from({ length }, (_, i) => make(i));
const STATUE = roundWall(1200, 1.5, 1.2, 3);
const around = (count, turns = 1, lensOf = () => TEST_LENS) =>
  times(count, (i) =>
    cameraAt(onCircle(5, (turns * i) / count, Math.sin(i) - 1), [0, 0.3 * Math.cos(i), 0], lensOf(i)),
  );

function map(cameras, points, onScene?) {
  const { photos, pairs } = testCapture(cameras, points);
  const mapped = mapPhotos(photos, pairs, onScene);
  const found = mapped.model.cameras.map(({ position, rotation }) => mat4.compose(position, rotation, [1, 1, 1]));
  const truth = mapped.model.cameras.map(({ name }) => cameras[name].worldFromView);
  const errors = poseErrors(found, truth);
  return { ...mapped, ...errors, found };
}

test('an orbit is posed upright, with its lens, and shown as it grows', () => {
  const [cameras, shown] = [around(24), []];
  const { model, found, unplaced, distance, degrees, isInMetres } = map(cameras, STATUE, (scene) => shown.push(scene));
  expect({ unplaced, isInMetres }).toEqual({ unplaced: [], isInMetres: false });
  expect(distance).toBeLessThan(0.01);
  expect(degrees).toBeLessThan(0.2);
  expect(meanError(model)).toBeLessThan(0.6);
  expect(model.lenses).toHaveLength(1);
  expect(Math.abs(model.lenses[0].fx - TEST_LENS.focal)).toBeLessThan(3);
  expect(Math.abs(model.lenses[0].radial[0] - TEST_LENS.k1)).toBeLessThan(0.015);
  // The y of each camera's z axis is its tilt against the level.
  found.forEach((pose, i) => expect(pose[9]).toBeCloseTo(cameras[i].worldFromView[9], 2));
  expect(shown[0].cameras.length).toBeLessThan(24);
  expect(shown[0].positions.length).toBeGreaterThan(0);
});

// The longer one drifts by more than a photo shows, and is over 1 off unless it is bent first.
test.each([100, 400])('a walk of %i photos that comes back to its start is closed', (count) => {
  const radius = count / 10;
  const cameras = times(count, (i) =>
    cameraAt(onCircle(radius, i / count, 0.3 * Math.sin(i)), onCircle(radius + 4, (i + 1) / count)),
  );
  const { unplaced, distance } = map(cameras, roundWall(60 * count, -radius - 4, 2, 4));
  expect(unplaced).toEqual([]);
  expect(distance).toBeLessThan(0.002 * radius);
});

describe('a subject that looks the same from both sides', () => {
  const front = roundWall(900, 0.6, 0.1, 1.4).filter(({ position }) => position[0] > 0);
  const turned = ([x, y, z]) => [-x, y, -z];
  const back = front.map(({ position, facing, look }) => ({
    position: turned(position),
    facing: turned(facing),
    look,
  }));
  const random = seededRandom(5);
  const shuffled = (cameras) =>
    cameras
      .map((camera) => [random(), camera])
      .sort((a, b) => a[0] - b[0])
      .map(([, camera]) => camera);
  const scene = [...front, ...back, ...roundWall(160, -5, 2, 6, 2)];

  test.each([
    ['in order', around(24)],
    ['out of order', shuffled(around(24))],
    ['in few photos', around(15)],
  ])('is not folded in half %s', (_, cameras) => {
    const { unplaced, degrees } = map(cameras, scene);
    expect(unplaced).toEqual([]);
    expect(degrees).toBeLessThan(1);
  });

  test('loses the photos of one side, if nothing links the sides but their looks', () => {
    const arcs = around(40).filter((_, i) => i < 6 || (i >= 20 && i < 24));
    const { unplaced, degrees } = map(arcs, scene);
    expect(unplaced).toEqual(times(4, (i) => ({ name: `${6 + i}`, cause: 'lookalike' })));
    expect(degrees).toBeLessThan(2);
  });

  test('is refused if it is small, and its few photos share none of their surroundings', () => {
    const small = [...front, ...back].map((point) => ({ ...point, position: point.position.map((x) => x / 3) }));
    // Every photo has a background of its own, as when they are far apart.
    const cameras = around(20).filter((_, i) => [0, 2, 11, 13].includes(i));
    const { photos, pairs } = testCapture(cameras, [...small, ...roundWall(3000, -5, 2, 6, 2)]);
    const isOnSubject = (photo, feature) =>
      Math.hypot(photos[photo].keypoints[3 * feature] - 500, photos[photo].keypoints[3 * feature + 1] - 375) < 100;
    const onSubject = pairs
      .map(({ pair, matches, ...rest }) => ({
        ...rest,
        pair,
        matches: matches.filter((match) => isOnSubject(pair[0], match >>> 16)),
      }))
      .filter(({ matches }) => matches.length > 15);
    expect(onSubject).toHaveLength(6);
    expect(() => mapPhotos(photos, onSubject)).toThrow(/too far apart to tell which side/);
  });
});

test.each([
  ['an action camera', 480, 0.03],
  ['a lens of 180 degrees', 330, -0.02],
])('the fisheye of %s is told and found', (_, focal, k1) => {
  const lens = { ...TEST_LENS, focal, k1, isFisheye: true };
  const cameras = times(14, (i) => cameraAt(onCircle(2, i / 20, 0.4 * Math.sin(i)), onCircle(6, i / 20 + 0.05), lens));
  const { model, unplaced, distance, degrees } = map(cameras, roundWall(2000, -5, 2, 7));
  expect(unplaced).toEqual([]);
  expect(model.lenses).toMatchObject([{ isFisheye: true, radial: [expect.closeTo(k1, 2), expect.closeTo(0, 2)] }]);
  expect(Math.abs(model.lenses[0].fx - focal)).toBeLessThan(2);
  expect(distance).toBeLessThan(0.01);
  expect(degrees).toBeLessThan(0.2);
});

describe('several cameras', () => {
  const LONG = { ...TEST_LENS, focal: 1300, k1: 0.02 };
  const focalsOf = ({ model }) => model.cameras.map(({ lens }) => model.lenses[lens].fx);

  test.each([
    ['of different sizes', (i) => (i % 2 ? TEST_LENS : { width: 2400, height: 3200, focal: 2500, k1: 0 })],
    ['told apart by Exif', (i) => (i % 3 ? TEST_LENS : { ...LONG, camera: 'long', focalPerDiagonal: 1.02 })],
    ['of one size, without Exif, one after the other', (i) => (i < 10 ? TEST_LENS : LONG)],
    ['of one size, without Exif, in turns', (i) => (i % 2 ? TEST_LENS : LONG)],
    ['whose Exif is far off', (i) => ({ ...(i % 2 ? TEST_LENS : LONG), camera: `${i % 2}`, focalPerDiagonal: 0.55 })],
  ])('%s', (_, lensOf) => {
    const cameras = around(20, 0.7, lensOf);
    const mapped = map(cameras, STATUE);
    expect(mapped.unplaced).toEqual([]);
    expect(mapped.distance).toBeLessThan(0.03);
    expect(mapped.model.lenses).toHaveLength(2);
    focalsOf(mapped).forEach((focal, i) => expect(Math.abs(focal / cameras[i].focal - 1)).toBeLessThan(0.015));
  });
});

describe('GPS', () => {
  const random = seededRandom(3);
  // Ten metres to the unit, at 60 degrees north, where a degree is 111,412 m northwards and 55,800 m eastwards.
  const withGps = (camera, errorMetres) => {
    const [east, down, north] = mat4
      .column(camera.worldFromView, 3)
      .map((x) => 10 * x + errorMetres * (random() - 0.5));
    const gps = { latitude: 60 + north / 111_412, longitude: 179.9999 + east / 55_800, altitude: 100 - down };
    return { ...camera, gps, focalPerDiagonal: 0.72 };
  };
  const ground = times(2500, (look) => ({
    position: [14 * random() - 7, 0, 14 * random() - 7],
    facing: [0, -1, 0],
    look,
  }));
  const lookingDown = (x, z) => cameraAt([x, -6, z], [x, 0, z + 0.01]);

  test.each([
    ['a grid over flat ground', times(12, (i) => lookingDown(1.5 * (i % 4) - 2, 1.5 * (i >> 2) - 1.5))],
    ['one straight line', times(8, (i) => lookingDown(i - 4, 0.5 * i - 2))],
  ])('gives metres, north and up to %s, despite a wild fix', (_, plain) => {
    const cameras = plain.map((camera, i) => withGps(camera, i === 2 ? 500 : 0.5));
    const { found, isInMetres, unplaced } = map(cameras, ground);
    expect({ isInMetres, unplaced }).toEqual({ isInMetres: true, unplaced: [] });
    const span = (poses) => vec3.subtract(mat4.column(poses.at(-1), 3), mat4.column(poses[0], 3));
    expect(vec3.distance(span(found), vec3.scale(span(plain.map((each) => each.worldFromView)), 10))).toBeLessThan(1);
    expect(vec3.distance(meanOf(found.map((pose) => mat4.column(pose, 2))), [0, 1, 0])).toBeLessThan(0.03);
  });

  test('is not believed where it is rougher than the capture is large', () => {
    expect(
      map(
        around(12, 0.5).map((camera) => withGps(camera, 150)),
        STATUE,
      ).isInMetres,
    ).toBe(false);
  });
});

describe('what cannot be posed', () => {
  const far = (point) => vec3.add(point, [100, 0, 0]);

  test('of two places the larger is posed, and the other photos are listed with their causes', () => {
    const other = roundWall(3000, 1.5, 1, 3, 2).map((point) => ({ ...point, position: far(point.position) }));
    const cameras = [
      ...times(5, (i) => cameraAt(far(onCircle(5, i / 30)), far([0, 0, 0]))),
      ...around(8, 0.3),
      cameraAt(far(onCircle(5, 0.6)), far([0, 0, 0])),
      cameraAt([0, -50, 0], [1, -50, 0]),
    ];
    const { unplaced, distance } = map(cameras, [...STATUE, ...other]);
    expect(unplaced.map(({ name, cause }) => `${name} ${cause}`)).toEqual([
      ...times(5, (i) => `${i} elsewhere`),
      '13 alone',
      '14 featureless',
    ]);
    expect(distance).toBeLessThan(0.02);
  });

  test.each([
    ['on a tripod', 0, TEST_LENS],
    ['in the hand', 0.1, TEST_LENS],
    ['with a wide, bent lens', 0, { ...TEST_LENS, focal: 620, k1: -0.2 }],
    ['with a long lens', 0, { ...TEST_LENS, focal: 2000 }],
  ])('a camera that only turned %s is refused', (_, arm, lens) => {
    const cameras = times(12, (i) => cameraAt(onCircle(arm, i / 40), onCircle(5, i / 40, 0.3 * Math.sin(i)), lens));
    expect(() => map(cameras, roundWall(4000, -8, 4, 6))).toThrow(/only turned/);
  });

  test('photos that overlap too little are refused', () => {
    expect(() => map(around(4), STATUE)).toThrow(/overlap too little/);
  });

  test('blank photos are refused', () => {
    expect(() => map(around(4), [])).toThrow(/too little detail/);
  });
});
