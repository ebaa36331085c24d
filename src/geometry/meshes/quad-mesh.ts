import type { TriangleMesh } from './mesh.ts';

/** Quads, counter-clockwise seen from outside. */
export interface QuadMesh {
  /** x, y, z per vertex. */
  readonly positions: Float32Array<ArrayBuffer>;
  /** Per vertex: 0 where the surface is flat, about 0.3 on a right-angled crease. */
  readonly sharpness: Float32Array<ArrayBuffer>;
  /** Four vertices per quad. */
  readonly quads: Uint32Array<ArrayBuffer>;
}

/** How much sharper the ends of a diagonal must be than the other two vertices, for it to count as a crease. */
const CREASE = 0.01;

/** Cuts each quad along the crease that crosses it, or else so that its smaller half is as large as can be. */
export function triangulate({ positions, sharpness, quads }: QuadMesh): TriangleMesh {
  const indices = new Uint32Array((quads.length / 4) * 6);
  const normal = new Float64Array(3);
  const product = new Float64Array(3);
  /** Of the vectors from a to b and from c to d. */
  const cross = (into: Float64Array, a: number, b: number, c: number, d: number): void => {
    for (let axis = 0; axis < 3; axis++) {
      const u = (axis + 1) % 3;
      const v = (axis + 2) % 3;
      into[axis] =
        (positions[3 * b + u] - positions[3 * a + u]) * (positions[3 * d + v] - positions[3 * c + v]) -
        (positions[3 * b + v] - positions[3 * a + v]) * (positions[3 * d + u] - positions[3 * c + u]);
    }
  };
  /** The share of the quad's area in the smaller half, less a half. Below -0.5, that half is folded over. */
  const balance = (a: number, b: number, c: number): number => {
    cross(product, a, b, a, c);
    const whole = normal[0] ** 2 + normal[1] ** 2 + normal[2] ** 2 || 1;
    return -Math.abs((product[0] * normal[0] + product[1] * normal[1] + product[2] * normal[2]) / whole - 0.5);
  };
  const crease = (a: number, b: number, c: number, d: number): number =>
    Math.min(sharpness[a], sharpness[c]) > Math.max(sharpness[b], sharpness[d]) + CREASE ? 0.5 : 0;

  for (let quad = 0, out = 0; quad < quads.length; quad += 4) {
    const a = quads[quad];
    const b = quads[quad + 1];
    const c = quads[quad + 2];
    const d = quads[quad + 3];
    cross(normal, a, c, b, d);
    const first = balance(a, b, c) + crease(a, b, c, d) >= balance(b, c, d) + crease(b, c, d, a);
    indices[out++] = a;
    indices[out++] = b;
    indices[out++] = first ? c : d;
    indices[out++] = first ? a : b;
    indices[out++] = c;
    indices[out++] = d;
  }
  return { positions, indices };
}

/**
 * Undoes `triangulate`: four vertices for each two triangles, starting at an end of the edge that they share, so that
 * a reader's fan cuts the quad as before. Throws if the triangles do not come in such pairs.
 */
export function pairTriangles(indices: Uint32Array): Uint32Array<ArrayBuffer> {
  const quads = new Uint32Array(Math.ceil(indices.length / 6) * 4);
  const at = (triangle: number, corner: number): number => indices[triangle + (corner % 3)];
  for (let first = 0, out = 0; first < indices.length; first += 6) {
    let turns = 0;
    const meet = (own: number, other: number): boolean =>
      at(first, own) === at(first + 3, other) && at(first, own + 2) === at(first + 3, other + 1);
    while (turns < 9 && !meet(turns, Math.floor(turns / 3))) turns++;
    if (turns === 9) throw new RangeError('its triangles do not pair into quads');
    for (let corner = 0; corner < 3; corner++) quads[out++] = at(first, turns + corner);
    quads[out++] = at(first + 3, Math.floor(turns / 3) + 2);
  }
  return quads;
}
