import { describe, expect, test } from 'vitest';
import { pixelOf } from '../../geometry/cameras/camera.ts';
import { distort, placeInPhoto } from '../../geometry/cameras/distortion.ts';
import { idealCamera, pinholeWithin } from '../../geometry/captures/capture.ts';
import { pointSpacing } from '../../geometry/captures/point-spacing.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { fuzz } from '../../ops/test-fuzz.ts';
import { readCapture } from './read.ts';

const file = (path: string, ...parts: BlobPart[]): SourceFile => ({ path: `toy/${path}`, blob: new Blob(parts) });
const [words, doubles] = [
  (...values: number[]) => Uint32Array.from(values),
  (...values: number[]) => Float64Array.from(values),
];
const PHOTOS = [file('images/b 1.jpg', 'b'), file('images/a.jpg', 'a')];
const HALF = Math.SQRT1_2;

const TEXT = [
  file('sparse/0/cameras.txt', '# Camera list\n7 SIMPLE_RADIAL 200 100 150 90 55 0.1\n'),
  file(
    'sparse/0/images.txt',
    `# Image list\r\n1 ${HALF} 0 ${HALF} 0 1 2 3 7 b 1.jpg\r\n10.5 20 -1 1e1 2 4\r\n2 1 0 0 0 0 0 0 7 a.jpg\r\n\r\n`,
  ),
  file('sparse/0/points3D.txt', '4 1 2 3 255 0 51 0.5 1 0 2 0\n5 nan 0 0 0 0 0 0\n'),
];
const BINARY = [
  file('sparse/0/cameras.bin', words(1, 0, 7, 2, 200, 0, 100, 0), doubles(150, 90, 55, 0.1)),
  file(
    'sparse/0/images.bin',
    new Blob([
      words(2, 0, 1),
      doubles(HALF, 0, HALF, 0, 1, 2, 3),
      words(7),
      'b 1.jpg\0',
      words(1, 0),
      doubles(10.5, 20, 0),
    ]),
    new Blob([words(2), doubles(1, 0, 0, 0, 0, 0, 0), words(7), 'a.jpg\0', words(0, 0)]),
  ),
  file(
    'sparse/0/points3D.bin',
    words(1, 0, 4, 0),
    doubles(1, 2, 3),
    Uint8Array.of(255, 0, 51),
    doubles(0.5),
    words(2, 0, 1, 0, 2, 0),
  ),
];

describe.each([
  ['text', TEXT],
  ['binary', BINARY],
])('a COLMAP model as %s', (_, model) => {
  test('gives the photos by name, with their poses, lens and points', async () => {
    const { name, photos, points, warnings } = await readCapture([...model, ...PHOTOS]);
    expect([name, warnings, photos.map((photo) => photo.name)]).toEqual(['toy', [], ['a.jpg', 'b 1.jpg']]);
    expect([[...points.positions], [...points.colors]]).toEqual([
      [1, 2, 3],
      [1, 0, Math.fround(0.2)],
    ]);
    expect(photos[1].lens.distortion).toEqual({ radial: [0.1] });
    // A quarter turn about y takes (-2, 0, 1) to (1, 0, 2), and the translation to (2, 2, 5). The photo is at half size.
    const camera = idealCamera(photos[1], { width: 100, height: 50 }, { width: 100, height: 50 });
    const pixel = pixelOf(camera, mat4.transformPoint(mat4.invert(camera.worldFromView), [-2, 0, 1]));
    expect(pixel).toEqual([expect.closeTo(45 + 75 * 0.4), expect.closeTo(27.5 + 75 * 0.4)]);
  });

  test('is refused without photos or without a part of its poses, with advice', async () => {
    await expect(readCapture(model)).rejects.toThrow(/^toy: it has no photos: .* names 2, such as "b 1.jpg". Put them/);
    await expect(readCapture([model[0], ...PHOTOS])).rejects.toThrow(/^toy: its COLMAP model lacks images.bin/);
  });

  test('leaves out a missing photo, and takes neither a mask nor an original for one', async () => {
    const others = [file('masks/b 1.png', 'mask'), file('input/a.jpg', 'original')];
    const { photos, warnings } = await readCapture([...model, ...others, PHOTOS[1]]);
    expect(await Promise.all(photos.map(({ blob }) => blob.text()))).toEqual(['a']);
    expect(warnings).toEqual([expect.stringMatching(/missing.*1/)]);
  });
});

test('a binary file that is cut off anywhere is refused by name', async () => {
  for (const [index, { path, blob }] of BINARY.entries()) {
    for (let size = 0; size < blob.size; size++) {
      const files = BINARY.with(index, { path, blob: blob.slice(0, size) });
      await expect(readCapture([...files, ...PHOTOS])).rejects.toThrow(/^toy: \w+\.bin: (it is cut off|the name)/);
    }
  }
});

const LISTED = file(
  'transforms.json',
  '{"fl_x":150,"w":200,"h":100,"k1":0.1,"frames":[{"file_path":"images/a.jpg","transform_matrix":[[0,0,2,5],[0,2,0,6],[-2,0,0,7],[0,0,0,1]]}]}',
);

test.each([
  ['text', TEXT],
  ['binary', BINARY],
  ['transforms.json', [LISTED]],
])('damaged %s gives finite poses and points, or is refused with a cause', async (_, originals) => {
  const { faults, refused } = await fuzz(originals, async (files) => {
    const { photos, points } = await readCapture([...files, ...PHOTOS]);
    const numbers = photos.flatMap(({ worldFromView, lens }) => [...worldFromView, lens.focal.x]);
    return [...numbers, ...points.positions].every(Number.isFinite) ? [] : ['not finite'];
  });
  expect(faults).toEqual([]);
  expect(refused).toBeGreaterThan(0);
});

test('photos alone are refused with how to pose them, and an unknown lens with what to run', async () => {
  await expect(readCapture(PHOTOS)).rejects.toThrow(/^toy: it has no camera poses\. Give the photos alone/);
  const cameras = file('sparse/0/cameras.txt', '7 SPHERE 2 2 1');
  await expect(readCapture([cameras, TEXT[1], ...PHOTOS])).rejects.toThrow(
    /cameras.txt: .*"SPHERE".*image_undistorter/,
  );
});

describe('a transforms.json', () => {
  const transform_matrix = [
    [0, 0, 2, 5],
    [0, 2, 0, 6],
    [-2, 0, 0, 7],
    [0, 0, 0, 1],
  ];
  const read = (json: object, ...more: SourceFile[]) =>
    readCapture([file('transforms.json', JSON.stringify(json)), ...PHOTOS, ...more]);

  test('gives OpenGL’s poses in our axes, a frame’s own lens before the shared one, and its points', async () => {
    const frames = [
      { file_path: './images/a', transform_matrix },
      {
        file_path: 'images\\b 1.jpg',
        transform_matrix,
        fl_x: 30,
        w: 80,
        h: 40,
        cx: 10,
        k1: 0.1,
        camera_model: 'OPENCV_FISHEYE',
      },
    ];
    const ply = file(
      'p.ply',
      'ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float z\nend_header\n1 2 3\n',
    );
    const { photos, points } = await read({ camera_angle_x: Math.PI / 2, frames, ply_file_path: 'p.ply' }, ply);
    const size = { width: 40, height: 20 };
    expect(photos[0].worldFromView.map((value) => value + 0)).toEqual(
      mat4.fromColumns([0, 0, -1], [0, -1, 0], [-1, 0, 0], [5, 6, 7]),
    );
    expect(idealCamera(photos[0], size, size)).toMatchObject({
      fx: expect.closeTo(20),
      fy: expect.closeTo(20),
      cx: 20,
      cy: 10,
    });
    expect(idealCamera(photos[1], size, size)).toMatchObject({ fx: 15, fy: 15, cx: 5, cy: 10 });
    expect(photos.map(({ lens }) => lens.distortion?.fisheye)).toEqual([undefined, true]);
    expect([...points.positions, ...points.colors]).toEqual([1, 2, 3, 0.5, 0.5, 0.5]);
  });

  test('gives Nerfstudio’s listed distortion, its masks and its training photos', async () => {
    const frames = [
      { file_path: 'images/a.jpg', transform_matrix, mask_path: 'cut/out.png' },
      { file_path: 'images/b 1.jpg', transform_matrix, mask_path: 'cut/lost.png' },
    ];
    const json = { fl_x: 9, distortion_params: [1, 2, 3, 4, 5, 6], train_filenames: ['./images/b 1.jpg'], frames };
    const { photos, warnings } = await read(json, file('cut/out.png', 'mask'));
    expect(photos[0].lens.distortion).toMatchObject({ radial: [1, 2, 3, 4], tangential: [5, 6] });
    expect(photos.map(({ isTest }) => isTest)).toEqual([true, undefined]);
    expect(await Promise.all(photos.map(async ({ mask }) => mask?.text()))).toEqual(['mask', undefined]);
    expect(warnings).toEqual([expect.stringMatching(/^Masks .* missing.*1/)]);
  });

  test.each([
    [{ fl_x: 1, train_filenames: ['b'], frames: [{ file_path: 'a', transform_matrix }] }, /name none of its frames/],
    [{ fl_x: 1, frames: [] }, /holds no camera poses/],
    [{ frames: [{ file_path: 'a', transform_matrix }] }, /no focal length/],
    [{ fl_x: 1, frames: [{ file_path: 'a' }] }, /frames\[0\]\.transform_matrix/],
    [{ fl_x: 1, frames: [{ file_path: 'a', transform_matrix: transform_matrix.with(1, [0, -2, 0, 0]) }] }, /mirrors/],
  ])('is refused with its fault: %#', (json, message) => expect(read(json)).rejects.toThrow(message));
});

test.each(['masks/a.jpg.png', 'Mask/a.png', 'images/masks/a.jpg', 'images/a_mask.png', 'images/a.jpg.mask.png'])(
  '%s is the mask of images/a.jpg alone',
  async (path) => {
    const { photos } = await readCapture([...TEXT, ...PHOTOS, file(path, 'mask'), file('depths/b 1.png', 'depth')]);
    expect(await Promise.all(photos.map(async ({ mask }) => mask?.text()))).toEqual(['mask', undefined]);
  },
);

// Each expected place follows from the model's definition, for the ray (0.6, 0.8, 1).
const ANGLE = Math.PI / 4;
test.each([
  ['SIMPLE_DIVISION 9 9 1 0 0 -2', [0.3, 0.4]],
  ['DIVISION 9 9 1 1 0 0 0.16', [0.75, 1]],
  ['SIMPLE_FISHEYE 9 9 1 0 0', [0.6 * ANGLE, 0.8 * ANGLE]],
  ['FISHEYE 9 9 1 1 0 0', [0.6 * ANGLE, 0.8 * ANGLE]],
  ['EUCM 9 9 1 1 0 0 0.5 8', [0.3, 0.4]],
  // The radial term takes the ray to (1.2, 1.6), at a squared radius of 4.
  [
    `RAD_TAN_THIN_PRISM_FISHEYE 9 9 1 1 0 0 ${(2 / ANGLE - 1) / ANGLE ** 2} 0 0 0 0 0 0.01 0.02 0.1 0.001 0.2 0.002`,
    [1.2 + 0.0768 + 0.0688 + 0.416, 1.6 + 0.0384 + 0.1824 + 0.832],
  ],
])('COLMAP 4’s camera %s', async (camera, place) => {
  const { photos } = await readCapture([file('sparse/0/cameras.txt', `7 ${camera}`), TEXT[1], ...PHOTOS]);
  expect(distort(photos[0].lens.distortion, [0.6, 0.8])).toEqual(place.map((value) => expect.closeTo(value, 9)));
});

test('distortion follows OpenCV’s formulas, and the pinhole within a photo just reaches its edge', () => {
  expect(distort({ radial: [0.1, 0.01], tangential: [0.02, 0.03] }, [0.3, 0.4])).toEqual([
    expect.closeTo(0.3253875, 9),
    expect.closeTo(0.42885, 9),
  ]);
  expect(distort({ fisheye: true, radial: [0.1] }, [1, 0])[0]).toBeCloseTo(
    (Math.PI / 4) * (1 + 0.1 * (Math.PI / 4) ** 2),
    9,
  );
  const ideal = { worldFromView: mat4.IDENTITY, width: 200, height: 100, fx: 150, fy: 150, near: 1 };
  for (const distortion of [{ radial: [0.2] }, { radial: [-0.2] }, { fisheye: true }]) {
    const zoom = pinholeWithin(ideal, distortion).fx / ideal.fx;
    const places = [
      [0, 0],
      [0.5, 0],
      [0, 0.5],
    ].flatMap(([u, v]) => placeInPhoto(ideal, distortion, zoom, [u, v]));
    expect(Math.min(...places)).toBeGreaterThanOrEqual(0);
    expect(Math.min(...places)).toBeLessThan(0.002);
  }
});

test('the spacing of a lattice’s points is about its step, also where points coincide', async () => {
  const lattice = new Float64Array(3 * 1000).map((_, i) => 2 * (Math.floor(i / 3 / 10 ** (i % 3)) % 10));
  expect((await pointSpacing(lattice)).every((spacing) => spacing >= 2 && spacing < 3.5)).toBe(true);
  expect((await pointSpacing(new Float64Array(3 * 1000))).every((spacing) => spacing === 0)).toBe(true);
});
