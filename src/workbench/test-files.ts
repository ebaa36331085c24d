import type { Vec3 } from '../geometry/maths/vec3.ts';

/** An OBJ of a box with these sides, centred on `center`. */
export function boxObj(sides: Vec3 = [1, 1, 1], center: Vec3 = [0, 0, 0]): string {
  const corner = (index: number): number[] =>
    sides.map((side, axis) => center[axis] + side * (((index >> axis) & 1) - 0.5));
  const vertices = Array.from({ length: 8 }, (_, index) => `v ${corner(index).join(' ')}`);
  const faces = ['1 3 4 2', '5 6 8 7', '1 2 6 5', '3 7 8 4', '1 5 7 3', '2 4 8 6'].map((face) => `f ${face}`);
  return `${[...vertices, ...faces].join('\n')}\n`;
}

const SPLAT_PROPERTIES = 'x y z f_dc_0 f_dc_1 f_dc_2 opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3';

/** A splat PLY of an opaque red unit square in the plane z = 0. */
export function splatSheetPly(perSide = 12): Blob {
  const logScale = Math.log(1 / perSide);
  const rows = Array.from({ length: perSide ** 2 }, (_, index) => {
    const [x, y] = [index % perSide, Math.floor(index / perSide)].map((step) => step / (perSide - 1) - 0.5);
    return [x, y, 0, 1.77, -1.77, -1.77, 8, logScale, logScale, logScale, 1, 0, 0, 0];
  });
  const properties = SPLAT_PROPERTIES.split(' ').map((name) => `property float ${name}\n`);
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${rows.length}\n${properties.join('')}end_header\n`;
  return new Blob([header, new Float32Array(rows.flat())]);
}
