import { PNG } from 'pngjs';
import { testShots } from '../../src/engine/fit/test-capture.ts';

/** A generated capture as Nerfstudio would write it, by path. */
export function captureFiles(folder: string, photos = 8, sidePx = 16, block?): Record<string, string | Uint8Array> {
  const shots = testShots(photos, sidePx, block);
  const frames = shots.map(({ camera: { worldFromView } }, i) => ({
    file_path: `images/${i}.png`,
    transform_matrix: [0, 1, 2, 3].map((row) =>
      [1, -1, -1, 1].map((sign, column) => sign * worldFromView[4 * column + row]),
    ),
  }));
  const pngs = shots.map(({ image }) =>
    PNG.sync.write(Object.assign(new PNG(image), { data: Buffer.from(image.pixels) })),
  );
  return {
    [`${folder}/transforms.json`]: JSON.stringify({ fl_x: shots[0].camera.fx, frames }),
    ...Object.fromEntries(pngs.map((png, i) => [`${folder}/images/${i}.png`, png])),
  };
}
