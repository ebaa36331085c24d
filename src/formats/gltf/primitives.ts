import { sequence } from '../../geometry/maths/arrays.ts';
import { morphed } from '../../geometry/animation/deform.ts';
import { soundRadii } from '../../geometry/meshes/strands.ts';
import { srgbFromLinear } from '../../geometry/pictures/srgb.ts';
import { fullScaleOf } from '../mesh/colors.ts';
import type { Shape } from '../mesh/primitive.ts';
import type { Accessors } from './accessors.ts';
import type { GltfPrimitive } from './schema.ts';

const [POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP] = [0, 1, 2, 3, 4, 5];

const kindOfMode = (mode: number): Shape['kind'] =>
  mode === POINTS ? 'points' : mode < TRIANGLES ? 'lines' : 'triangles';

const bytesOf = (values: Float32Array, factor: number): Uint8Array =>
  new Uint8Array(new Uint8ClampedArray(values.map((value) => factor * value)).buffer);

/** Loops, strips and fans as plain lists. */
function listElements(mode: number, indices: Uint32Array): Uint32Array {
  const { length } = indices;
  if (mode === POINTS || mode === LINES || mode === TRIANGLES) return indices;
  if (mode === LINE_LOOP || mode === LINE_STRIP) {
    const ends = new Uint32Array(length < 2 ? 0 : 2 * (mode === LINE_LOOP ? length : length - 1));
    for (let i = 0; i < ends.length; i++) ends[i] = indices[((i + 1) >> 1) % length];
    return ends;
  }
  const corners = new Uint32Array(3 * Math.max(0, length - 2));
  for (let i = 0; i < length - 2; i++) {
    const odd = mode === TRIANGLE_STRIP ? i % 2 : 0;
    corners[3 * i] = indices[mode === TRIANGLE_STRIP ? i : 0];
    corners[3 * i + 1] = indices[i + 1 + odd];
    corners[3 * i + 2] = indices[i + 2 - odd];
  }
  return corners;
}

export function morphedAttribute(
  accessors: Accessors,
  { attributes, targets }: GltfPrimitive,
  name: string,
  weights: readonly number[],
): Float32Array {
  const read = (accessor: number): Float32Array => accessors.floats(accessor, 3, accessors.count(attributes.POSITION));
  return morphed(read(attributes[name]), weights, (i) =>
    name in (targets[i] ?? {}) ? read(targets[i][name]) : undefined,
  );
}

/** Makes the shapes of one file, sharing the work on colours between primitives that share them. */
export function shapeReader(
  accessors: Accessors,
): (primitive: GltfPrimitive, weights: readonly number[]) => Shape & { positions: Float32Array } {
  const colorsByAccessor = new Map<number, Uint8Array>();
  const readColors = (index: number, count: number): Uint8Array => {
    const width = accessors.width(index) === 3 ? 3 : 4;
    const linear = accessors.floats(index, width, count);
    const known = colorsByAccessor.get(index);
    if (known?.length === 4 * count) return known;
    const bytes = new Uint8ClampedArray(4 * count);
    for (let i = 0; i < count; i++) {
      for (let channel = 0; channel < 3; channel++)
        bytes[4 * i + channel] = 255 * srgbFromLinear(linear[width * i + channel]);
      bytes[4 * i + 3] = width === 4 ? 255 * linear[4 * i + 3] : 255;
    }
    return colorsByAccessor.set(index, new Uint8Array(bytes.buffer)).get(index)!;
  };

  return (source, weights) => {
    const { attributes, indices, mode = TRIANGLES } = source;
    const count = accessors.count(attributes.POSITION);
    const positions = morphedAttribute(accessors, source, 'POSITION', weights);
    const uvSets =
      'TEXCOORD_1' in attributes
        ? [attributes.TEXCOORD_0 ?? attributes.TEXCOORD_1, attributes.TEXCOORD_1]
        : [attributes.TEXCOORD_0];
    const scalars = (index: number | undefined, isWanted: boolean): Float32Array | undefined =>
      isWanted && index !== undefined && accessors.width(index) === 1 && accessors.count(index) === count
        ? accessors.floats(index, 1)
        : undefined;
    // glTF has no attributes for a scan's readings, so these are named as the fields of LAS are.
    const [intensities, classes] = [attributes._INTENSITY, attributes._CLASSIFICATION].map((index) =>
      scalars(index, mode === POINTS),
    );
    return {
      kind: kindOfMode(mode),
      positions,
      indices: listElements(mode, indices === undefined ? sequence(count) : accessors.indices(indices)),
      normals: 'NORMAL' in attributes ? morphedAttribute(accessors, source, 'NORMAL', weights) : undefined,
      uvs: uvSets[0] === undefined ? undefined : uvSets.map((index) => accessors.floats(index, 2, count)),
      colors: 'COLOR_0' in attributes ? readColors(attributes.COLOR_0, count) : undefined,
      radii: soundRadii(scalars(attributes._RADIUS, kindOfMode(mode) === 'lines')),
      intensities: intensities && bytesOf(intensities, 255 / fullScaleOf(intensities)),
      classes: classes && bytesOf(classes, 1),
    };
  };
}
