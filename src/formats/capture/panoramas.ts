/** A 360-degree photo is fitted as the six faces of a cube. */
import { lookAt } from '../../geometry/cameras/camera.ts';
import type { Photo, PhotoLens } from '../../geometry/captures/capture.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';

/** Where each looks, and which way is up in it. */
// oxfmt-ignore
const FACES = {
  back: [[0, 0, -1], [0, -1, 0]],
  down: [[0, 1, 0], [0, 0, 1]],
  front: [[0, 0, 1], [0, -1, 0]],
  left: [[-1, 0, 0], [0, -1, 0]],
  right: [[1, 0, 0], [0, -1, 0]],
  up: [[0, -1, 0], [0, 0, -1]],
} as const;

/** Of the front face of a photo that is `width` pixels round. */
export function panoramaLens(width = 4096): PhotoLens {
  const side = Math.ceil(width / 4);
  return { size: { width: side, height: side }, focal: { unit: 'px', x: side / 2 }, panoramaFromView: mat4.IDENTITY };
}

/** Any other photo stays as it is. */
export function facesOf(photo: Photo): Photo[] {
  if (!photo.lens.panoramaFromView) return [photo];
  return Object.entries(FACES).map(([face, [forward, up]]) => {
    const panoramaFromView = lookAt([0, 0, 0], forward, up);
    return {
      ...photo,
      name: `${photo.name} (${face})`,
      worldFromView: mat4.multiply(photo.worldFromView, panoramaFromView),
      lens: { ...photo.lens, panoramaFromView },
    };
  });
}
