import { PNG } from 'pngjs';
import { writeGlbParts } from '../../src/formats/gltf/write.ts';
import { WHITE_MATERIAL } from '../../src/formats/mesh/primitive.ts';
import { writeSplatPly } from '../../src/formats/ply/write-splats.ts';
import { plainTextureUse } from '../../src/formats/mesh/images.ts';
import * as mat4 from '../../src/geometry/maths/mat4.ts';
import { seededRandom } from '../../src/geometry/maths/random.ts';
import { write } from '../page/scene-files.ts';

export const grid = <Value>(side: number, at: (column: number, row: number) => Value): Value[] =>
  Array.from({ length: side * side }, (_, i) => at(i % side, Math.floor(i / side)));

interface Splat {
  readonly at: readonly number[];
  readonly sigma: number;
  /** Zeroth coefficients: 1.77 is white, and -1.77 black. */
  readonly dc: readonly number[];
}

export const blockOf = (splats: readonly Splat[]) => ({
  count: splats.length,
  positions: Float32Array.from(splats.flatMap(({ at }) => at)),
  logScales: Float32Array.from(splats.flatMap(({ sigma }) => Array(3).fill(Math.log(sigma)))),
  rotations: Float32Array.from(splats.flatMap(() => [1, 0, 0, 0])),
  opacities: Float32Array.from(splats, () => 0.99),
  dc: Float32Array.from(splats.flatMap(({ dc }) => dc)),
  sh: new Float32Array(),
});

/** Takes places in the scene's axes, and writes them in the trainers'. */
export async function splatFile(name: string, splats: readonly Splat[]) {
  const block = blockOf(splats.map(({ at: [x, y, z], ...rest }) => ({ at: [-x, -y, z], ...rest })));
  return write(name, await (await writeSplatPly({ count: block.count, shDegree: 0, blocks: [block] })).bytes());
}

/** Green ground, 4 units across, that rises by `slope` along X. */
export const lawn = (side: number, slope = 0): Splat[] =>
  grid(side, (column, row) => {
    const [x, z] = [column, row].map((step) => (4 * step) / (side - 1) - 2);
    return { at: [x, slope * x, z], sigma: 2.4 / side, dc: [-1.5, 1, -1.5] };
  });

function picture(name: string, side: number, grey: (column: number, row: number) => number) {
  const data = Buffer.from(grid(side, (column, row) => [...Array(3).fill(Math.round(grey(column, row))), 255]).flat());
  return {
    name,
    mimeType: 'image/png',
    bytes: PNG.sync.write(Object.assign(new PNG({ width: side, height: side }), { data })),
  };
}

/** Two rolling sheets. One has a texture of 8 waves, and one of noise. */
export async function texturedFile(texels: number) {
  const [side, random] = [33, seededRandom(1)];
  const uvs = grid(side, (column, row) => [column / (side - 1), row / (side - 1)]);
  const quad = (column, row) => [0, side, 1, 1, side, side + 1].map((step) => row * side + column + step);
  const shape = {
    positions: Float32Array.from(uvs.flatMap(([u, v]) => [u, 0.1 * Math.sin(5 * u) * Math.cos(4 * v), v])),
    uvs: [Float32Array.from(uvs.flat())],
    indices: Uint32Array.from(grid(side - 1, quad).flat()),
  };
  const images = [
    picture('noise', texels, () => 255 * random()),
    picture('waves', texels, (column) => 128 + 100 * Math.sin((16 * Math.PI * column) / texels)),
  ];
  const parts = images.map((_, image) => ({
    shape,
    material: { ...WHITE_MATERIAL, baseColorTexture: plainTextureUse(image) },
    transform: mat4.translation([1.2 * image, 0, 0]),
  }));
  return write('sheets.glb', await (await writeGlbParts(parts, images)).bytes());
}
