import type { Panorama } from '../../geometry/looks/panorama.ts';
import type { Size } from '../../geometry/pictures/raster-image.ts';
import { refuse } from '../format-error.ts';

/** A wider picture is averaged down to this, which every GPU holds in one texture. */
const MAX_PANORAMA_WIDTH = 4096;
const MAX_SIDE = 32_767;

export function checkPanoramaSize({ width, height }: Size): void {
  if (Math.min(width, height) >= 1 && Math.max(width, height) <= MAX_SIDE) return;
  refuse(`it is ${width} x ${height} pixels, and each side must be from 1 to ${MAX_SIDE}`);
}

interface PanoramaInTheMaking {
  readonly panorama: Panorama;
  /** Takes the red, green and blue of one stored row, which is counted from the top. */
  readonly addRow: (line: number, row: Float32Array) => void;
}

export function panoramaFor(stored: Size): PanoramaInTheMaking {
  const shrink = Math.ceil(Math.max(stored.width, 2 * stored.height) / MAX_PANORAMA_WIDTH);
  const [width, height] = [Math.ceil(stored.width / shrink), Math.ceil(stored.height / shrink)];
  const rgb = new Float32Array(3 * width * height);
  const shareOf = (cell: number, side: number): number => 1 / Math.min(shrink, side - cell * shrink);
  const addRow = (line: number, row: Float32Array): void => {
    if (shrink === 1) return rgb.set(row, 3 * line * width);
    const y = Math.floor(line / shrink);
    for (let column = 0; column < stored.width; column++) {
      const x = Math.floor(column / shrink);
      const share = shareOf(x, stored.width) * shareOf(y, stored.height);
      for (let c = 0; c < 3; c++) rgb[3 * (y * width + x) + c] += share * row[3 * column + c];
    }
  };
  return { panorama: { width, height, rgb }, addRow };
}
