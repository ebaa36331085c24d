import { toHalf } from '../../geometry/maths/half.ts';
import type { Panorama } from '../../geometry/looks/panorama.ts';
import type { Size } from '../../geometry/pictures/raster-image.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { TextureHandle } from '../gpu/handle.ts';
import { bytesPerTexel } from '../gpu/texture-size.ts';
import { BRDF_TABLE_SIDE, brdfTable } from '../raster/brdf-table.ts';
import { OWNER } from './request.ts';

/** The grid by which directions are drawn. Both are powers of two. */
const [COLUMNS, ROWS] = [512, 256];
/** The brightest texel is stored as this, near the top of a half float's range. */
const PEAK = 32_768;

/** A panorama made ready for `shaders/trace/environment.wesl`, with the table that the surfaces need. */
export interface Sky {
  readonly panorama: Panorama;
  /** Turns a stored texel into radiance. Zero for a black panorama. */
  readonly scale: number;
  readonly bindings: Bindings;
  release(): void;
}

/** Writes the running shares of `weights`, from 0 to 1, and returns their sum. Without any weight they are even. */
function writeShares(shares: Float32Array, first: number, weights: Float64Array): number {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  let sum = 0;
  weights.forEach((weight, index) => {
    sum += weight;
    shares[first + index + 1] = total > 0 ? sum / total : (index + 1) / weights.length;
  });
  return total;
}

/** The texels that bilinear filtering reads within a cell: the first, and the one after the last. */
const texelsOfCell = (cell: number, cells: number, texels: number): [number, number] => [
  Math.floor((cell * texels) / cells - 0.5),
  Math.ceil(((cell + 1) * texels) / cells + 0.5),
];

function sharesOf({ width, height, rgb }: Panorama): Float32Array<ArrayBuffer> {
  const shares = new Float32Array((COLUMNS + 1) * (ROWS + 1));
  const [cells, rows] = [new Float64Array(COLUMNS), new Float64Array(ROWS)];
  for (let row = 0; row < ROWS; row++) {
    const [top, bottom] = texelsOfCell(row, ROWS, height);
    for (let column = 0; column < COLUMNS; column++) {
      const [left, right] = texelsOfCell(column, COLUMNS, width);
      let sum = 0;
      for (let y = top; y < bottom; y++) {
        const rowStart = width * Math.max(0, Math.min(height - 1, y));
        for (let x = left; x < right; x++) {
          const at = 3 * (rowStart + ((x + width) % width));
          sum += 0.2126 * rgb[at] + 0.7152 * rgb[at + 1] + 0.0722 * rgb[at + 2];
        }
      }
      cells[column] = sum / ((bottom - top) * (right - left));
    }
    rows[row] = writeShares(shares, row * (COLUMNS + 1), cells) * Math.sin((Math.PI * (row + 0.5)) / ROWS);
  }
  writeShares(shares, ROWS * (COLUMNS + 1), rows);
  return shares;
}

export function createSky(gpu: Gpu, panorama: Panorama): Sky {
  const handles = new HandleGroup();
  const upload = (
    label: string,
    format: GPUTextureFormat,
    { width, height }: Size,
    data: ArrayBufferView,
  ): TextureHandle => {
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const texture = handles.add(gpu.memory.createTexture({ label, owner: OWNER, width, height, format, usage }));
    const layout = { bytesPerRow: width * bytesPerTexel(format) };
    gpu.device.queue.writeTexture({ texture: texture.raw }, data as ArrayBufferView<ArrayBuffer>, layout, [
      width,
      height,
    ]);
    return texture;
  };
  const { rgb } = panorama;
  let scale = 0;
  for (const value of rgb) scale = Math.max(scale, value / PEAK);
  const halves = new Uint16Array((4 * rgb.length) / 3);
  for (let i = 0; i < rgb.length; i++) halves[i + Math.floor(i / 3)] = toHalf(rgb[i] / scale);
  try {
    const table = { width: BRDF_TABLE_SIDE, height: BRDF_TABLE_SIDE };
    const bindings = {
      skyTexels: upload('panorama', 'rgba16float', panorama, halves),
      skyShares: upload('panorama shares', 'r32float', { width: COLUMNS + 1, height: ROWS + 1 }, sharesOf(panorama)),
      skySampler: gpu.device.createSampler({ minFilter: 'linear', magFilter: 'linear', addressModeU: 'repeat' }),
      reflectanceTable: upload('reflectance table', 'rg32float', table, brdfTable()),
    };
    return { panorama, scale, bindings, release: () => handles.release() };
  } catch (error) {
    handles.release();
    throw error;
  }
}
