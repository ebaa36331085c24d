import { readFile } from 'node:fs/promises';
import { PNG } from 'pngjs';

/** A closed box from the origin to `size`, wound outwards. */
export function boxObj([x, y, z] = [1, 2, 3], preamble = '') {
  const corners = Array.from({ length: 8 }, (_, i) => `v ${i & 1 ? x : 0} ${i & 2 ? y : 0} ${i & 4 ? z : 0}`);
  const faces = ['1 3 4 2', '5 6 8 7', '1 2 6 5', '3 7 8 4', '1 5 7 3', '2 4 8 6'].map((face) => `f ${face}`);
  return [preamble, ...corners, ...faces, ''].join('\n');
}

export const SPLAT_OPACITY = 0.8;
export const SPLAT_SIGMA = 0.25;
const SH_C0 = 0.28209479177387814;

/** A trainer's PLY with one round splat. */
export function splatPly(position: number[], color: number[]) {
  const names = 'x y z f_dc_0 f_dc_1 f_dc_2 opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3'.split(' ');
  const properties = names.map((name) => `property float ${name}\n`).join('');
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex 1\n${properties}end_header\n`;
  const dc = color.map((channel) => (channel - 0.5) / SH_C0);
  const [logit, logScale] = [Math.log(SPLAT_OPACITY / (1 - SPLAT_OPACITY)), Math.log(SPLAT_SIGMA)];
  const values = Float32Array.of(...position, ...dc, logit, logScale, logScale, logScale, 1, 0, 0, 0);
  return Buffer.concat([Buffer.from(header), Buffer.from(values.buffer)]);
}

/** Cameras of 72 x 40 pixels at these positions, looking along +z. */
export function camerasJson(...positions: number[][]) {
  const rotation = [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ];
  return JSON.stringify(positions.map((position) => ({ width: 72, height: 40, fx: 80, fy: 80, position, rotation })));
}

export async function readPng(path: string) {
  const png = PNG.sync.read(await readFile(path));
  const at = (x: number, y: number) => [...png.data.subarray(4 * (y * png.width + x)).subarray(0, 3)];
  return { width: png.width, height: png.height, data: png.data, hasAlpha: png.alpha, at };
}

/** Read without the product's own reader. */
export async function readTileCounts(path: string) {
  const bytes = await readFile(path);
  const start = 10 + bytes.readUInt16LE(8);
  const header = bytes.toString('latin1', 10, start);
  const values = new Int32Array(new Uint8Array(bytes.subarray(start)).buffer);
  const blended = values.subarray((2 * values.length) / 3).reduce((sum, count) => sum + count, 0);
  return { descr: /'descr': '(.*?)'/.exec(header)?.[1], shape: /'shape': \((.*?)\)/.exec(header)?.[1], blended };
}
