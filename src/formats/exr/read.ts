/* oxlint-disable no-restricted-imports -- three.js's decoder, whose result stays in this file */
import { FloatType, HalfFloatType } from 'three';
import { EXRLoader } from 'three/examples/jsm/loaders/EXRLoader.js';
import { fromHalf } from '../../geometry/maths/half.ts';
import type { Panorama } from '../../geometry/looks/panorama.ts';
import { refusingFailures } from '../format-error.ts';
import { panoramaFor } from '../hdr/shrink.ts';
import { readExrLayout } from './layout.ts';

/** Four floats for each of more pixels would not fit one array. */
const MOST_FLOAT_PIXELS = 100_000_000;
/** What infinity becomes. Programs write it for a sun that is too bright for 16 bits, which end here. */
const OVERFLOWED = 65_504;

/** Four values for each pixel, from the bottom row up. */
function decode(file: ArrayBuffer, asFloats: boolean): ArrayLike<number> {
  return refusingFailures(
    'its pixels are damaged',
    () => new EXRLoader().setDataType(asFloats ? FloatType : HalfFloatType).parse(file).data!,
  );
}

/** Reads an OpenEXR picture as a panorama. Values that are negative or not numbers become black. */
export async function readExr(blob: Blob): Promise<Panorama> {
  const { bare, isFloat, width, height } = await readExrLayout(blob);
  const asFloats = isFloat && width * height <= MOST_FLOAT_PIXELS;
  const rgba = decode(await bare.arrayBuffer(), asFloats);
  const halves = asFloats ? undefined : Float32Array.from({ length: 2 ** 16 }, (_, bits) => fromHalf(bits));
  const { panorama, addRow } = panoramaFor({ width, height });
  const row = new Float32Array(3 * width);
  for (let line = 0; line < height; line++) {
    const first = (height - 1 - line) * width;
    for (let column = 0; column < width; column++) {
      for (let c = 0; c < 3; c++) {
        const stored = rgba[4 * (first + column) + c];
        const value = halves ? halves[stored] : stored;
        row[3 * column + c] = value === Infinity ? OVERFLOWED : value > 0 ? value : 0;
      }
    }
    addRow(line, row);
  }
  return panorama;
}
