import { expect, test } from 'vitest';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { withFormerPoses } from './former-poses.ts';
import { readCapture } from './read.ts';
import { withoutSidePictures } from './side-pictures.ts';

const file = (path: string, text = path): SourceFile => ({ path, blob: new Blob([text]) });
const photos = (folder: string, names: string): SourceFile[] =>
  names.split(' ').map((name) => file(`${folder}/${name}`));

const [RADIAL, PINHOLE] = ['SIMPLE_RADIAL 64 48 60 32 24 -0.1', 'PINHOLE 64 48 60 60 32 24'];

function model(folder: string, camera: string, names: string): SourceFile[] {
  const lines = names.split(' ').map((name, index) => `${index + 1} 1 0 0 0 0 0 3 1 ${name}\n\n`);
  return [file(`${folder}/cameras.txt`, `1 ${camera}\n`), file(`${folder}/images.txt`, lines.join(''))];
}

function transforms(path: string, names: string): SourceFile[] {
  const transform_matrix = [0, 1, 2].map((row) => [0, 1, 2, 3].map((column) => Number(row === column)));
  return [
    file(
      path,
      JSON.stringify({ fl_x: 60, frames: names.split(' ').map((file_path) => ({ file_path, transform_matrix })) }),
    ),
  ];
}

const [A, AB, ABC] = ['a.png', 'a.png b.png', 'a.png b.png c.png'];
const RIG = 'left/1.png left/2.png right/1.png right/2.png';

/** The files of a layout, the photos that are right for it, and whether their lens distorts. */
const LAYOUTS: Record<string, [SourceFile[][], SourceFile[], boolean]> = {
  'COLMAP’s workspace': [
    [
      model('sparse/0', RADIAL, AB),
      photos('images', AB),
      model('dense/0/sparse', PINHOLE, AB),
      photos('dense/0/images', AB),
    ],
    photos('images', AB),
    true,
  ],
  'a workspace without its originals': [
    [model('sparse/0', RADIAL, ABC), model('dense/0/sparse', PINHOLE, AB), photos('dense/0/images', ABC)],
    photos('dense/0/images', AB),
    false,
  ],
  'a workspace without its undistorted photos': [
    [model('sparse/0', RADIAL, AB), photos('images', ABC), model('dense/sparse', PINHOLE, ABC)],
    photos('images', AB),
    true,
  ],
  'originals beside their undistorted copies': [
    [
      model('sparse/0', PINHOLE, AB),
      photos('images', AB),
      model('distorted/sparse/0', RADIAL, AB),
      photos('input', ABC),
    ],
    photos('images', AB),
    false,
  ],
  'a small model that was undistorted in place of the full one': [
    [
      model('sparse/0', PINHOLE, A),
      photos('images', A),
      model('distorted/sparse/0', RADIAL, A),
      model('distorted/sparse/1', RADIAL, ABC),
      photos('input', ABC),
    ],
    photos('input', ABC),
    true,
  ],
  'the same, where no lens distorts': [
    [
      model('sparse/0', PINHOLE, AB),
      photos('images', AB),
      model('distorted/sparse/1', PINHOLE, ABC),
      photos('input', ABC),
    ],
    photos('input', ABC),
    false,
  ],
  'copies that are told by a suffix': [
    [
      model('sparse', RADIAL, A),
      photos('images', ABC),
      model('sparse_undistorted', PINHOLE, AB),
      photos('images_undistorted', AB),
    ],
    photos('images_undistorted', AB),
    false,
  ],
  'a model whose photos are mostly gone': [
    [model('sparse/0', PINHOLE, 'a.png x.png y.png z.png'), model('sparse/1', RADIAL, AB), photos('images', AB)],
    photos('images', AB),
    true,
  ],
  'Nerfstudio’s folder, whose first COLMAP model is a small one': [
    [
      model('colmap/sparse/0', PINHOLE, A),
      transforms('transforms.json', 'images/a.png images/b.png'),
      photos('images', AB),
      photos('images_2', AB),
    ],
    photos('images', AB),
    false,
  ],
  'reduced photos alone': [
    [transforms('transforms.json', 'images/a.png images/b.png'), photos('images_4', AB), photos('masks_4', AB)],
    photos('images_4', AB),
    false,
  ],
  'a rig that lacks a photo': [
    [model('sparse/0', PINHOLE, RIG), photos('images', 'left/1.png left/2.png right/1.png')],
    photos('images', 'left/1.png left/2.png right/1.png'),
    false,
  ],
  'names from another machine': [
    [model('sparse/0', PINHOLE, 'C:\\me\\shoot\\a.png C:\\me\\shoot\\b.png'), photos('pictures', AB)],
    photos('pictures', AB),
    false,
  ],
  'photos that were sorted into folders afterwards': [
    [model('sparse/0', PINHOLE, ABC), photos('images', 'day1/a.png day1/b.png day2/c.png')],
    photos('images', 'day1/a.png day1/b.png day2/c.png'),
    false,
  ],
  'namesakes of two types, of which one is missing': [
    [model('sparse/0', PINHOLE, 'a.jpg a.png b.tif'), photos('images', 'a.png b.jpg')],
    photos('images', 'a.png b.jpg'),
    false,
  ],
};

test.each(Object.entries(LAYOUTS))('poses get their own photos in %s', async (_, [parts, expected, distorts]) => {
  for (const top of ['', 'toy/', 'mask/', 'Depth_test/', 'stereo/normal/', 'images/', 'models/', 'sparse/']) {
    const files = parts.flat().map(({ path, blob }) => ({ path: top + path, blob }));
    for (const order of [files, files.toReversed()]) {
      const found = (await readCapture(order)).photos;
      expect(await Promise.all(found.map(({ blob }) => blob.text())), top).toEqual(expected.map(({ path }) => path));
      expect(found[0].lens.distortion !== undefined, top).toBe(distorts);
    }
  }
});

test.each([
  ['masks', [model('sparse/0', PINHOLE, AB), photos('masks', AB)]],
  ['another camera’s photos', [model('sparse/0', PINHOLE, 'right/a.png'), photos('images/left', A)]],
  ['test photos', [transforms('transforms_train.json', './train/a'), photos('test', A)]],
])('%s do not stand in for photos that are missing', (_, parts) =>
  expect(readCapture(parts.flat())).rejects.toThrow('it has no photos'),
);

test('a model that cannot be read is passed over only for one that poses most of the photos', async () => {
  const files = [...model('sparse/0', 'SPHERE 2 2 1', ABC), ...photos('images', ABC)];
  const whole = await readCapture([...files, ...model('dense/sparse', PINHOLE, ABC), ...photos('dense/images', ABC)]);
  expect(whole.warnings).toEqual([expect.stringMatching(/sparse\/0\/images.txt.*SPHERE/)]);
  await expect(readCapture([...files, ...model('sparse/1', PINHOLE, A)])).rejects.toThrow('SPHERE');
});

test('a fit that the first release began goes on with the model that it was begun with', async () => {
  const files = LAYOUTS['a small model that was undistorted in place of the full one'][0].flat();
  const { photos: found } = await readCapture(withFormerPoses(files));
  expect(await Promise.all(found.map(({ blob }) => blob.text()))).toEqual(['images/a.png']);
});

test('masks are told from bare photos whatever the dropped folder is called', () => {
  const own = photos('mask', AB);
  expect(withoutSidePictures([...own, ...photos('mask/masks', AB)])).toEqual(own);
});
