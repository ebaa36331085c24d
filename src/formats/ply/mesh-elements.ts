/** The vertices, faces, strips and edges of a PLY, under the names that different programs give their properties. */
import { Growable } from '../bytes/growable.ts';
import { refuse } from '../format-error.ts';
import { checkCount, MAX_TRIANGLES, MAX_VERTICES } from '../limits.ts';
import { colorBytes, fullScaleOf } from '../mesh/colors.ts';
import type { RawPrimitive } from '../mesh/primitive.ts';
import type { PlyBody } from './body.ts';
import { propertyOf, requireProperties, type PlyElement } from './header.ts';
import { readColumns, type Lists, type Rows } from './rows.ts';

export type PlyVertices = Pick<RawPrimitive, 'positions' | 'normals' | 'uvs' | 'colors'>;

export interface PlyFaces {
  readonly sizes: Uint32Array;
  readonly cornerVertices: Uint32Array;
  readonly cornerUvs?: Float32Array;
  readonly colors?: Uint8Array;
  /** Which of the header's texture files each face uses. */
  readonly textures?: Uint32Array;
}

const NORMALS = ['nx ny nz', 'normal_x normal_y normal_z'];
const UVS = ['s t', 'u v', 'texture_u texture_v', 'texture_s texture_t'];
const COLORS = ['red green blue', 'r g b', 'diffuse_red diffuse_green diffuse_blue'];
const STRIP_END = 0xffffffff;

/** The values of the first spelling that an element has, gathered as its rows go by. */
class Attribute {
  readonly values?: Float32Array;
  readonly names: readonly string[];
  #filled = 0;

  constructor(element: PlyElement, spellings: readonly string[]) {
    const candidates = spellings.map((spelling) => spelling.split(' '));
    this.names = candidates.find((names) => names.every((name) => propertyOf(element, name))) ?? [];
    if (this.names.length > 0) this.values = new Float32Array(element.count * this.names.length);
  }

  add(rows: Rows): void {
    if (this.values) readColumns(rows, this.names, this.values, this.#filled);
    this.#filled += rows.count * this.names.length;
  }
}

function toColors(element: PlyElement, rgb: Attribute, alpha?: Attribute): Uint8Array | undefined {
  const fullScale = (name: string, values: Float32Array): number =>
    propertyOf(element, name)?.type.endsWith('int8') ? 255 : fullScaleOf(values);
  if (!rgb.values) return undefined;
  // Some scanners fill an unused alpha with zeros.
  const alphas = alpha?.values?.some((value) => value > 0) ? alpha.values : undefined;
  return colorBytes(rgb.values, fullScale(rgb.names[0], rgb.values), alphas, alphas && fullScale('alpha', alphas));
}

/** PLY's v runs up from the bottom row. */
function flipV(uvs: Float32Array): Float32Array {
  for (let at = 1; at < uvs.length; at += 2) uvs[at] = 1 - uvs[at];
  return uvs;
}

export async function readVertices(body: PlyBody, element: PlyElement): Promise<PlyVertices> {
  const axes = ['x', 'y', 'z'];
  requireProperties(element, axes.slice(0, 2));
  checkCount(element.count, MAX_VERTICES, 'vertices');
  const isSingle = !body.isText && axes.every((axis) => propertyOf(element, axis)?.type === 'float32');
  const positions = new (isSingle ? Float32Array : Float64Array)(3 * element.count);
  const attributes = [NORMALS, UVS, COLORS, ['alpha']].map((spellings) => new Attribute(element, spellings));
  let done = 0;
  for await (const rows of body.rows(element)) {
    readColumns(rows, axes, positions, 3 * done);
    for (const attribute of attributes) attribute.add(rows);
    done += rows.count;
  }
  const [normals, uvs, rgb, alpha] = attributes;
  return {
    positions,
    normals: normals.values,
    uvs: uvs.values && [flipV(uvs.values)],
    colors: toColors(element, rgb, alpha),
  };
}

function indexListName(element: PlyElement): string {
  const lists = element.properties.filter(({ countType }) => countType);
  const list = lists.find(({ name }) => /^vertex_ind(ex|ices)$/.test(name)) ?? lists[0];
  return list ? list.name : refuse(`its ${element.name} element has no list of vertices`);
}

/** Stored unsigned, a negative index is out of range, but these would silently become others. */
function checkWhole(indices: Lists['values']): Lists['values'] {
  if (indices instanceof Int32Array) return indices;
  for (let i = 0; i < indices.length; i++) {
    const index = indices[i];
    if ((index | 0) !== index && index !== STRIP_END) refuse(`an index is out of range: ${index}`);
  }
  return indices;
}

export async function readFaces(body: PlyBody, element: PlyElement): Promise<PlyFaces> {
  checkCount(element.count, MAX_TRIANGLES, 'faces');
  const name = indexListName(element);
  const [sizes, corners, uvs] = [new Growable(Uint32Array), new Growable(Uint32Array), new Growable(Float32Array)];
  // An index takes a byte of the file at the very least, and mostly four.
  sizes.reserve(Math.min(element.count, body.bytesLeft >>> 2));
  corners.reserve(Math.min(3 * element.count, body.bytesLeft >>> 1));
  const [rgb, texture] = [new Attribute(element, COLORS), new Attribute(element, ['texnumber'])];
  for await (const rows of body.rows(element)) {
    const { lengths, values } = rows.lists.get(name)!;
    const texcoords = rows.lists.get('texcoord');
    // A face without a texture may have an empty list.
    for (let face = 0, from = 0; texcoords && face < rows.count; from += texcoords.lengths[face++]) {
      for (let i = 0; i < 2 * lengths[face]; i++)
        uvs.push(i < texcoords.lengths[face] ? texcoords.values[from + i] : 0);
    }
    sizes.append(lengths);
    corners.append(checkWhole(values));
    rgb.add(rows);
    texture.add(rows);
  }
  return {
    sizes: sizes.values,
    cornerVertices: corners.values,
    cornerUvs: uvs.length > 0 ? flipV(uvs.values) : undefined,
    colors: toColors(element, rgb),
    textures: texture.values && new Uint32Array(texture.values),
  };
}

/** As a list of triangles. -1 starts a new strip, and a repeated vertex is a turn within one, not a triangle. */
export async function readStrips(body: PlyBody, element: PlyElement): Promise<Uint32Array> {
  const name = indexListName(element);
  const corners = new Growable(Uint32Array);
  for await (const rows of body.rows(element)) {
    const { lengths, values } = rows.lists.get(name)!;
    const indices = new Uint32Array(checkWhole(values));
    for (let row = 0, at = 0; row < rows.count; row++) {
      for (let end = at + lengths[row], run = 0; at < end; at++) {
        run = indices[at] === STRIP_END ? 0 : run + 1;
        if (run < 3) continue;
        const [a, b, c] = [indices[at - 2], indices[at - 1], indices[at]];
        if (a === b || b === c || c === a) continue;
        corners.push(run % 2 ? a : b);
        corners.push(run % 2 ? b : a);
        corners.push(c);
      }
    }
  }
  return corners.values;
}

export async function readEdges(body: PlyBody, element: PlyElement): Promise<Uint32Array> {
  const names = ['vertex1', 'vertex2'];
  const ends = new Growable(Uint32Array);
  if (!names.every((name) => propertyOf(element, name))) return ends.values;
  for await (const rows of body.rows(element))
    ends.append(checkWhole(readColumns(rows, names, new Float64Array(2 * rows.count))));
  return ends.values;
}
