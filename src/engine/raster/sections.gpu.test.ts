import { describe, expect, test } from 'vitest';
import * as bounds from '../../geometry/maths/bounds.ts';
import { lookAt, rayThrough, viewDepthOf } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { modelOf, shape, square, TestStage, unlit } from './test-scene.ts';

const FACES = [
  [0, 4, 6, 2],
  [1, 3, 7, 5],
  [0, 1, 5, 4],
  [2, 6, 7, 3],
  [0, 2, 3, 1],
  [4, 5, 7, 6],
];
const cube = (half) => ({ min: [-half, -half, -half], max: [half, half, half] });

/** Each face has vertices of its own. */
function facesOf(box, faces = FACES) {
  const corners = bounds.corners(box);
  return faces.flatMap(([a, b, c, d]) => [a, b, c, a, c, d].map((corner) => corners[corner]));
}

const mesh = (corners, material = unlit(1, 0, 0), rest = {}) => ({
  ...shape('triangles', corners, [...corners.keys()]),
  material,
  ...rest,
});

const plane = (normal, height, capped = true) => {
  const unit = vec3.normalize(normal);
  return { normal: unit, point: vec3.scale(unit, height), capped };
};

const PINHOLE = {
  worldFromView: lookAt([1.5, 2, 4], [0, 0, 0], [0, 1, 0]),
  width: 48,
  height: 40,
  fx: 52,
  fy: 52,
  near: 0.1,
};
const ORTHOGRAPHIC = { ...PINHOLE, fx: 12, fy: 12, orthographic: { far: 12 } };
const SLANTED = plane([0.2, 0.3, 1], 0.1);

/** The depths between which a ray is below all these planes. */
function spanBelow(planes, { origin, direction }) {
  let [enters, leaves] = [0, Infinity];
  for (const { normal, point } of planes) {
    const climb = vec3.dot(normal, direction);
    const t = vec3.dot(normal, vec3.subtract(point, origin)) / climb;
    if (climb < 0) enters = Math.max(enters, t);
    else leaves = Math.min(leaves, t);
  }
  return [enters, leaves];
}

const sidesOf = ({ max: [half] }) =>
  [0, 1, 2].flatMap((axis) =>
    [-1, 1].map((sign) =>
      plane(
        [0, 1, 2].map((i) => (i === axis ? sign : 0)),
        half,
      ),
    ),
  );

/** The first depth at which a ray is in the solid cube, outside its cavity, and kept by the sections. */
function solidDepth(ray, sections, outer, cavity) {
  const [enters, leaves] = spanBelow([...sidesOf(outer), ...sections], ray);
  const [hollowFrom, hollowTo] = cavity ? spanBelow(sidesOf(cavity), ray) : [0, 0];
  const depth = enters >= hollowFrom && enters < hollowTo ? hollowTo : enters;
  return depth < leaves ? depth : Infinity;
}

describe('section planes', async () => {
  const stage = new TestStage(await testGpu({ portable: true }));

  /** Wherever the answer changes little across a pixel, the picture has it. */
  async function expectDepths(shapes, shot, depthAlong) {
    const { camera = PINHOLE } = shot;
    const picture = await stage.show(modelOf(shapes), { camera, ...shot });
    let hits = 0;
    for (let y = 0; y < camera.height; y++) {
      for (let x = 0; x < camera.width; x++) {
        const around = Array.from({ length: 9 }, (_, i) =>
          depthAlong(rayThrough(camera, x - 0.1 + 0.6 * (i % 3), y - 0.1 + 0.6 * Math.floor(i / 3))),
        );
        const [least, most] = [Math.min(...around), Math.max(...around)];
        if (most - least > 0.3) continue;
        // Where two faces meet, SwiftShader takes a sample's depth from beyond the edge. A crack would still show.
        const isFlat = [0, 1, 2, 3].every((i) => Math.abs(around[i] + around[8 - i] - 2 * around[4]) < 0.01);
        const slack = isFlat ? 0.02 : 0.3;
        if (isFlat) hits++;
        for (let sample = 0; sample < 4; sample++) {
          const depth = viewDepthOf(camera, picture.depth(x, y, sample));
          expect(depth >= least - slack && depth <= most + slack, `${depth} at ${x}, ${y} is not ${least}`).toBe(true);
        }
      }
    }
    expect(hits).toBeGreaterThan(100);
    return picture;
  }

  const BOX = facesOf(cube(1));
  test.each([
    ['a closed box', [mesh(BOX)]],
    [
      'a mirrored box',
      [
        mesh(
          BOX,
          { ...unlit(1, 0, 0), doubleSided: false },
          { at: [mat4.compose([0, 0, 0], [0, 0, 0, 1], [-1, 1, 1])] },
        ),
      ],
    ],
    ['a box that is inside out', [mesh(BOX.toReversed())]],
    ['a box with a material for each face', FACES.map((face) => mesh(facesOf(cube(1), [face])))],
    ['a box without its back', [mesh(facesOf(cube(1), FACES.toSpliced(4, 1)))]],
  ])('%s is cut as a solid', async (_, shapes) => {
    await expectDepths(shapes, { sections: [SLANTED] }, (ray) => solidDepth(ray, [SLANTED], cube(1)));
  });

  test.each([PINHOLE, ORTHOGRAPHIC])('a hollow box keeps its cavity, under three planes (%#)', async (camera) => {
    const sections = [SLANTED, plane([0.1, 1, 0], 0.35), plane([-1, 0, -0.1], 0.8)];
    const hollow = mesh([...BOX, ...facesOf(cube(0.5)).toReversed()]);
    await expectDepths([hollow], { sections, camera }, (ray) => solidDepth(ray, sections, cube(1), cube(0.5)));
  });

  test('far from the origin, and from within the part that is cut away', async () => {
    const far = [4e6, 0, -3e6];
    const camera = { ...PINHOLE, fx: 14, fy: 14, worldFromView: lookAt(vec3.add(far, [0.1, 0, 0.9]), far, [0, 1, 0]) };
    const shot = {
      camera,
      worldFromModel: mat4.translation(far),
      sections: [{ ...SLANTED, point: vec3.add(far, SLANTED.point) }],
    };
    await expectDepths([mesh(BOX)], shot, (ray) =>
      solidDepth({ ...ray, origin: vec3.subtract(ray.origin, far) }, [SLANTED], cube(1)),
    );
  });

  test('without a cap the inside shows, even of a single-sided box', async () => {
    const open = { ...SLANTED, capped: false };
    await expectDepths([mesh(BOX, { ...unlit(1, 0, 0), doubleSided: false })], { sections: [open] }, (ray) => {
      const [[enters, leaves], [kept]] = [spanBelow(sidesOf(cube(1)), ray), spanBelow([open], ray)];
      return enters < leaves && kept < leaves ? (enters > kept ? enters : leaves) : Infinity;
    });
  });

  test('a part inside another has a cap of its own colour, and a sheet has none and spoils none', async () => {
    const sheet = { ...square(9), material: unlit(0, 0, 1), at: [lookAt([0, -1.2, 0], [0.3, 0, 0], [0, 0, 1])] };
    const shapes = [mesh(facesOf(cube(0.4)), unlit(0, 1, 0)), mesh(BOX), sheet];
    const camera = { ...PINHOLE, worldFromView: lookAt([0, 0, 4], [0, 0, 0], [0, 1, 0]) };
    const picture = await stage.show(modelOf(shapes), { camera, sections: [plane([0, 0, 1], 0)] });
    const strongest = (color) => color.indexOf(Math.max(...color));
    expect([strongest(picture.color(24, 20)), strongest(picture.color(34, 20))]).toEqual([1, 0]);
    for (const x of [24, 34]) expect(viewDepthOf(camera, picture.depth(x, 20))).toBeCloseTo(4, 4);
    // Below the sheet, and beside the box.
    expect(picture.depth(3, 38)).toBe(0);
  });

  test('lines and points end at the plane', async () => {
    const line = {
      ...shape(
        'lines',
        [
          [-1.5, 1, 0],
          [1.5, 1, 0],
        ],
        [0, 1],
      ),
      material: unlit(1, 1, 1),
    };
    const points = {
      ...shape('points', [
        [0.2, -1, 0],
        [0.8, -1, 0],
      ]),
      material: unlit(1, 1, 1),
    };
    const whole = await stage.show(modelOf([line, points]));
    const cut = await stage.show(modelOf([line, points]), { sections: [plane([1, 0, 0], 0.5, false)] });
    for (const y of [8, 24]) {
      const row = (picture, from, to) => Array.from({ length: to - from }, (_, i) => picture.color(from + i, y)[0]);
      expect(Math.max(...row(whole, 22, 32)) && Math.max(...row(cut, 0, 19))).toBeGreaterThan(100);
      expect(row(cut, 0, 18)).toEqual(row(whole, 0, 18));
      expect(Math.max(...row(cut, y === 8 ? 20 : 22, 32))).toBe(0);
    }
    expect(cut.color(19, 8)).toEqual(whole.color(19, 8));
  });
});
