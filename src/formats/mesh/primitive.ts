/** The last step of every mesh reader: from whatever a file held to a `Primitive` that keeps its promises. */
import { gather, sequence } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import { localOrigin } from '../../geometry/maths/local-origin.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { DEFAULT_MATERIAL, type EncodedImage, type Material } from '../../geometry/looks/material.ts';
import type { Primitive } from '../../geometry/meshes/mesh.ts';
import { ONE_PART, type Part, type PartId } from '../../geometry/models/parts.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { Growable } from '../bytes/growable.ts';
import { refuse } from '../format-error.ts';
import { checkCount, formatCount, MAX_TRIANGLES, MAX_VERTICES } from '../limits.ts';
import type { Meshes, ReadContext } from '../reader.ts';
import { ArrayPool } from './array-pool.ts';
import { mendedNormals } from './mend-normals.ts';
import { boundsIfSound, exactly, LARGEST_COORDINATE, singlesAbout, usesAll } from './whole.ts';

/** The elements from `first` up to the next run belong to one part. */
export interface PartRun {
  readonly part: PartId;
  readonly first: number;
}

/** Unchecked: positions may be far out or not numbers, indices out of range, and most vertices unused. */
export interface RawPrimitive {
  readonly kind: Primitive['kind'];
  readonly positions: Float32Array | Float64Array;
  /** Without them, the vertices are used in order. */
  readonly indices?: Uint32Array;
  readonly normals?: Float32Array;
  readonly uvs?: readonly Float32Array[];
  readonly colors?: Uint8Array;
  readonly radii?: Float32Array;
  readonly intensities?: Uint8Array;
  readonly classes?: Uint8Array;
  /** For `placeOnce`. Without them, all is in the first part. */
  readonly runs?: readonly PartRun[];
  readonly material: number;
}

export type Shape = Omit<RawPrimitive, 'material'>;

const CORNERS = { points: 1, lines: 2, triangles: 3 };
const ELEMENTS = { points: 'Points', lines: 'Lines', triangles: 'Triangles' };

/** For geometry that brings its own colours. */
export const WHITE_MATERIAL: Material = { ...DEFAULT_MATERIAL, baseColor: [1, 1, 1, 1] };

export const plainMaterial = ({ kind, colors }: Pick<RawPrimitive, 'kind' | 'colors'>): Material =>
  colors || kind === 'points' ? WHITE_MATERIAL : DEFAULT_MATERIAL;

export function checkIndices(indices: Uint32Array, vertexCount: number): void {
  for (let i = 0; i < indices.length; i++) {
    if (indices[i] < vertexCount) continue;
    refuse(`an index is out of range: ${formatCount(indices[i] | 0)}, with ${formatCount(vertexCount)} vertices`);
  }
}

function withoutBrokenElements(
  indices: Uint32Array,
  { kind, positions }: RawPrimitive,
  arrays: ArrayPool,
): Uint32Array<ArrayBuffer> {
  const corners = CORNERS[kind];
  const kept = arrays.take(Uint32Array, indices.length - (indices.length % corners));
  let length = 0;
  for (let first = 0; first < kept.length; first += corners) {
    let size = 0;
    for (let corner = 0; corner < corners; corner++) {
      const at = 3 * (kept[length + corner] = indices[first + corner]);
      size += Math.abs(positions[at]) + Math.abs(positions[at + 1]) + Math.abs(positions[at + 2]);
    }
    if (size < LARGEST_COORDINATE) length += corners;
  }
  return length < kept.length ? kept.slice(0, length) : kept;
}

/** Working arrays for small primitives, on which allocating would take longer than the work. */
const SMALL_SPAN = 4096;
const [smallPlaces, smallUsed] = [new Uint32Array(SMALL_SPAN), new Uint32Array(SMALL_SPAN)];

/** Renumbers `indices` to the vertices in use, and returns those in their old order, good until the next call. */
function compact(indices: Uint32Array): Uint32Array {
  let [lowest, highest] = [indices[0], indices[0]];
  for (let i = 0; i < indices.length; i++) {
    if (indices[i] < lowest) lowest = indices[i];
    if (indices[i] > highest) highest = indices[i];
  }
  // A few elements scattered over a large shared array must not cost a pass over all of it.
  if (highest - lowest > 64 * indices.length) {
    const used = Uint32Array.from(new Set(indices)).sort();
    const places = new Map(Array.from(used, (vertex, place) => [vertex, place]));
    indices.set(indices.map((vertex) => places.get(vertex)!));
    return used;
  }
  const span = highest - lowest + 1;
  const newFromOld = span <= SMALL_SPAN ? smallPlaces.fill(0, 0, span) : new Uint32Array(span);
  for (let i = 0; i < indices.length; i++) newFromOld[indices[i] - lowest] = 1;
  const used = span <= SMALL_SPAN ? smallUsed : new Uint32Array(span);
  let count = 0;
  for (let old = 0; old < span; old++) {
    if (newFromOld[old] === 0) continue;
    used[count] = lowest + old;
    newFromOld[old] = count++;
  }
  for (let i = 0; i < indices.length; i++) indices[i] = newFromOld[indices[i] - lowest];
  return used.subarray(0, count);
}

/** As `finishPrimitive`, but it takes over the arrays in place of copying them. Nothing, if anything must be left out. */
function adoptPrimitive(raw: RawPrimitive, origin: Vec3): Primitive | undefined {
  const { kind, material, indices: given } = raw;
  const vertexCount = raw.positions.length / 3;
  const elements = (given?.length ?? vertexCount) / CORNERS[kind];
  if (!(Number.isInteger(elements) && elements > 0 && elements <= MAX_TRIANGLES && vertexCount <= MAX_VERTICES))
    return undefined;
  if (given && !usesAll(given, vertexCount)) return undefined;
  const positions = singlesAbout(raw.positions, origin);
  const box = boundsIfSound(positions);
  if (!box) return undefined;
  const indices =
    kind === 'points' ? new Uint32Array(0) : (exactly(given ?? sequence(vertexCount)) as Primitive['indices']);
  return {
    kind,
    positions,
    indices,
    normals: raw.normals && mendedNormals(exactly(raw.normals), { kind, positions, indices }),
    uvs: raw.uvs?.map(exactly),
    colors: raw.colors && exactly(raw.colors),
    radii: raw.radii && exactly(raw.radii),
    intensities: raw.intensities && exactly(raw.intensities),
    classes: raw.classes && exactly(raw.classes),
    material,
    bounds: box,
  } as Primitive;
}

/** Nothing, if no element is left. The positions are stored less `origin`. `onKept` is told the vertices that remain. */
export function finishPrimitive(
  raw: RawPrimitive,
  origin: Vec3,
  context: ReadContext,
  onKept?: (vertices: Uint32Array) => void,
): Primitive | undefined {
  const { kind, material } = raw;
  const vertexCount = raw.positions.length / 3;
  const given = raw.indices ?? sequence(vertexCount);
  checkCount(vertexCount, MAX_VERTICES, 'vertices');
  checkCount(given.length / CORNERS[kind], MAX_TRIANGLES, kind);
  checkIndices(given, vertexCount);
  const { arrays = new ArrayPool() } = context;
  const elements = withoutBrokenElements(given, raw, arrays);
  const dropped = Math.floor((given.length - elements.length) / CORNERS[kind]);
  if (dropped > 0)
    context.warn(`${ELEMENTS[kind]} whose positions are not numbers were dropped: ${formatCount(dropped)}.`);
  if (elements.length === 0) return undefined;

  const used = compact(elements);
  onKept?.(used.slice());
  const indices = kind === 'points' ? new Uint32Array(0) : elements;
  const positions = arrays.take(Float32Array, 3 * used.length);
  const floatsOf = (values: Float32Array, width: number): Float32Array =>
    gather(values, width, used, arrays.take(Float32Array, width * used.length));
  for (let vertex = 0; vertex < used.length; vertex++) {
    for (let axis = 0; axis < 3; axis++)
      positions[3 * vertex + axis] = raw.positions[3 * used[vertex] + axis] - origin[axis];
  }
  return {
    kind,
    positions,
    indices,
    normals: raw.normals && mendedNormals(floatsOf(raw.normals, 3), { kind, positions, indices }),
    uvs: raw.uvs?.map((set) => floatsOf(set, 2)),
    colors: raw.colors && gather(raw.colors, 4, used, arrays.take(Uint8Array, 4 * used.length)),
    radii: raw.radii && floatsOf(raw.radii, 1),
    intensities: raw.intensities && gather(raw.intensities, 1, used),
    classes: raw.classes && gather(raw.classes, 1, used),
    material,
    bounds: bounds.ofPositions(positions),
  } as Primitive;
}

/** The elements of each part, which go on sharing the vertices. */
function splitByPart(raw: RawPrimitive): [PartId, RawPrimitive][] {
  const { runs = [], kind, positions } = raw;
  if (runs.every(({ part }) => part === runs[0].part)) return [[runs[0]?.part ?? 0, raw]];
  const all = raw.indices ?? sequence(positions.length / 3);
  const indicesOf = new Map<PartId, Growable<Uint32Array<ArrayBuffer>>>();
  runs.forEach(({ part, first }, run) => {
    if (!indicesOf.has(part)) indicesOf.set(part, new Growable(Uint32Array));
    indicesOf
      .get(part)!
      .append(all.subarray(CORNERS[kind] * first, CORNERS[kind] * (runs[run + 1]?.first ?? Infinity)));
  });
  return Array.from(indicesOf, ([part, { values }]) => [part, { ...raw, indices: values }]);
}

/**
 * For formats without a scene graph: each primitive is placed once, and all share an origin so that no seam opens. The
 * result may keep the arrays that it was given.
 */
export function placeOnce(
  raws: readonly RawPrimitive[],
  {
    materials,
    images = [],
    parts = ONE_PART,
  }: { materials: readonly Material[]; images?: readonly EncodedImage[]; parts?: readonly Part[] },
  context: ReadContext,
): Meshes {
  const origin = localOrigin(raws[0]?.positions ?? []);
  const modelFromPrimitive = mat4.translation(origin);
  const pieces = raws.flatMap(splitByPart);
  const primitives: Primitive[] = [];
  const placements = pieces.flatMap(([part, raw]) => {
    const made = (pieces.length === 1 && adoptPrimitive(raw, origin)) || finishPrimitive(raw, origin, context);
    return made ? { part, primitive: primitives.push(made) - 1, modelFromPrimitive } : [];
  });
  return { parts, primitives, placements, materials, images };
}
