import { LOOK } from '../../geometry/looks/appearance.ts';
import { forEachTexel } from './texels.ts';
import type { Atlas } from './unwrap.ts';

const FLAT = 0xffff8080;
/** A source that is turned further than this cosine is another surface, such as the face beside a cut or a sheet's rim. */
const MIN_COSINE = 0.3;

/** For each triangle, the direction in which u grows, then the one in which v does. */
function tangentsOf({ positions, indices, uvs }: Atlas): Float32Array {
  const tangents = new Float32Array(2 * indices.length);
  for (let first = 0; first < indices.length; first += 3) {
    const [a, b, c] = [indices[first], indices[first + 1], indices[first + 2]];
    const [bu, bv] = [uvs[2 * b] - uvs[2 * a], uvs[2 * b + 1] - uvs[2 * a + 1]];
    const [cu, cv] = [uvs[2 * c] - uvs[2 * a], uvs[2 * c + 1] - uvs[2 * a + 1]];
    const area = bu * cv - bv * cu || Infinity;
    for (let axis = 0; axis < 3; axis++) {
      const ab = positions[3 * b + axis] - positions[3 * a + axis];
      const ac = positions[3 * c + axis] - positions[3 * a + axis];
      tangents[2 * first + axis] = (ab * cv - ac * bv) / area;
      tangents[2 * first + 3 + axis] = (ac * bu - ab * cu) / area;
    }
  }
  return tangents;
}

const byteOf = (value: number): number => Math.round(127.5 * (value + 1));

/** The source's normals in glTF's tangent space, red along u and green against v: a pixel for each texel in use. */
export function tangentNormals(atlas: Atlas, triangleOfTexel: Int32Array, looks: Uint32Array): Uint32Array {
  const tangents = tangentsOf(atlas);
  const pixels = new Uint32Array(looks.length / LOOK.words).fill(FLAT);
  const [source, right] = [new Float64Array(3), new Float64Array(3)];
  forEachTexel(atlas, triangleOfTexel, (probe, index, texel) => {
    const packed = looks[LOOK.words * index + LOOK.normal];
    if (packed === 0) return;
    const at = 6 * triangleOfTexel[texel];
    const lean = tangents[at] * probe[3] + tangents[at + 1] * probe[4] + tangents[at + 2] * probe[5];
    for (let axis = 0; axis < 3; axis++) {
      source[axis] = ((packed >> (10 * axis)) & 1023) / 511.5 - 1;
      right[axis] = tangents[at + axis] - lean * probe[3 + axis];
    }
    let x = 0;
    let y = 0;
    let z = 0;
    let alongV = 0;
    for (let axis = 0; axis < 3; axis++) {
      const u = (axis + 1) % 3;
      const v = (axis + 2) % 3;
      const across = probe[3 + u] * right[v] - probe[3 + v] * right[u];
      x += source[axis] * right[axis];
      y += source[axis] * across;
      z += source[axis] * probe[3 + axis];
      alongV += across * tangents[at + 3 + axis];
    }
    const length = Math.sqrt(right[0] ** 2 + right[1] ** 2 + right[2] ** 2);
    if (Math.abs(z) < MIN_COSINE || length === 0) return;
    // A flipped source face is seen from its back.
    const scale = Math.sign(z) / length;
    const [red, green] = [byteOf(scale * x), byteOf(-Math.sign(alongV) * scale * y)];
    pixels[index] = 0xff000000 | (Math.min(255, byteOf(Math.abs(z))) << 16) | (green << 8) | red;
  });
  return pixels;
}
