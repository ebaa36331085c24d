/** 3MF gives each corner a property. This sorts an object's triangles into surfaces that one material can show. */
import { gather } from '../../geometry/maths/arrays.ts';
import { checkIndices, type Shape } from '../mesh/primitive.ts';
import { weldCorners } from '../mesh/weld-corners.ts';
import { NO_GROUP, type Part, type PartObject, type PropertyGroup } from './part.ts';

export interface Surface {
  readonly shape: Shape;
  /** The id of its texture. */
  readonly texture?: number;
  /** 0xRRGGBB, if it is all of one colour. */
  readonly color?: number;
}

/** Corners with the same kind of look. `values` holds one colour, or a u and a v, for each. */
interface Corners {
  readonly positions: number[];
  readonly values: number[];
}

type Look = 'plain' | 'colors' | number;

/** Of layered properties, the top texture is shown, or else the top colour. */
function resolve(part: Part, id: number, entries: number[]): [PropertyGroup | undefined, number[]] {
  const group = part.groups.get(id);
  if (group?.kind !== 'layers') return [group, entries];
  const kinds = group.groups.map((layer) => part.groups.get(layer)?.kind);
  const layer = kinds.lastIndexOf(kinds.includes('texture') ? 'texture' : 'colors');
  return [part.groups.get(group.groups[layer]), entries.map((entry) => group.values[entry]?.[layer] ?? 0)];
}

/** A property that is missing, or of a kind that has no colour, leaves the triangle plain. */
function lookOf(part: Part, properties: Uint32Array, triangle: number): [Look, number[]] {
  const [id = NO_GROUP, ...given] = properties.subarray(4 * triangle, 4 * triangle + 4);
  const [group, entries] = resolve(part, id, given);
  if (!group || group.kind === 'layers') return ['plain', []];
  const values =
    group.kind === 'colors'
      ? entries.map((entry) => group.values[entry])
      : entries.flatMap((entry) => [group.values[2 * entry], group.values[2 * entry + 1]]);
  if (!values.every(Number.isFinite)) return ['plain', []];
  return [group.kind === 'colors' ? 'colors' : group.texture, values];
}

function surfaceOf(look: Look, corners: Corners, positions: Float64Array, scratch: Uint32Array): Surface {
  const { values } = corners;
  const indices = Uint32Array.from(corners.positions);
  if (look === 'plain' || (look === 'colors' && values.every((value) => value === values[0])))
    return { shape: { kind: 'triangles', positions, indices }, color: values[0] };
  const alike = (a: number, b: number): boolean =>
    look === 'colors'
      ? values[a] === values[b]
      : values[2 * a] === values[2 * b] && values[2 * a + 1] === values[2 * b + 1];
  const { vertexOfCorner, cornerOfVertex } = weldCorners(indices, alike, scratch);
  const shape: Shape = {
    kind: 'triangles',
    positions: gather(positions, 3, gather(indices, 1, cornerOfVertex)),
    indices: vertexOfCorner,
  };
  if (look !== 'colors')
    return { shape: { ...shape, uvs: [gather(Float32Array.from(values), 2, cornerOfVertex)] }, texture: look };
  const colors = new DataView(new ArrayBuffer(4 * cornerOfVertex.length));
  cornerOfVertex.forEach((corner, vertex) => colors.setUint32(4 * vertex, values[corner] * 256 + 255));
  return { shape: { ...shape, colors: new Uint8Array(colors.buffer) } };
}

/** Of the triangles from `first` to `last`, or of all. */
export function surfacesOf(
  part: Part,
  object: PartObject,
  [first, last]: readonly number[] = [0, Infinity],
): Surface[] {
  const positions = object.positions.values;
  const indices = object.indices.values.subarray(3 * first, 3 * (last + 1));
  const properties = object.properties.values.subarray(4 * first, 4 * (last + 1));
  if (properties.length === 0) return [{ shape: { kind: 'triangles', positions, indices } }];
  checkIndices(indices, positions.length / 3);
  const byLook = new Map<Look, Corners>();
  for (let triangle = 0; 3 * triangle < indices.length; triangle++) {
    const [look, values] = lookOf(part, properties, triangle);
    if (!byLook.has(look)) byLook.set(look, { positions: [], values: [] });
    const corners = byLook.get(look)!;
    corners.positions.push(indices[3 * triangle], indices[3 * triangle + 1], indices[3 * triangle + 2]);
    corners.values.push(...values);
  }
  const scratch = new Uint32Array(positions.length / 3);
  return Array.from(byLook, ([look, corners]) => surfaceOf(look, corners, positions, scratch));
}
