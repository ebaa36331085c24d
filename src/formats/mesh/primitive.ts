/** The last step of every mesh reader: from whatever a file held to a `Primitive` that keeps its promises. */
import { gather, sequence } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import { localOrigin } from '../../geometry/maths/local-origin.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { DEFAULT_MATERIAL, type EncodedImage, type Material } from '../../geometry/looks/material.ts';
import type { Primitive } from '../../geometry/meshes/mesh.ts';
import { ONE_PART } from '../../geometry/models/parts.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { refuse } from '../format-error.ts';
import { checkCount, formatCount, MAX_TRIANGLES, MAX_VERTICES } from '../limits.ts';
import type { Meshes, ReadContext } from '../reader.ts';
import { mendedNormals } from './mend-normals.ts';
import { boundsIfSound, exactly, LARGEST_COORDINATE, singlesAbout, usesAll } from './whole.ts';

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
  readonly groups?: Primitive['groups'];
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

function withoutBrokenElements(indices: Uint32Array, { kind, positions }: RawPrimitive): Uint32Array<ArrayBuffer> {
  const corners = CORNERS[kind];
  const kept = new Uint32Array(indices.length - (indices.length % corners));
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

/** Renumbers `indices` to the vertices in use, and returns those in their old order. */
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
  const newFromOld = new Uint32Array(highest - lowest + 1);
  for (let i = 0; i < indices.length; i++) newFromOld[indices[i] - lowest] = 1;
  const used = new Uint32Array(newFromOld.length);
  let count = 0;
  for (let old = 0; old < newFromOld.length; old++) {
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
    groups: raw.groups,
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
  const elements = withoutBrokenElements(given, raw);
  const dropped = Math.floor((given.length - elements.length) / CORNERS[kind]);
  if (dropped > 0)
    context.warn(`${ELEMENTS[kind]} whose positions are not numbers were dropped: ${formatCount(dropped)}.`);
  if (elements.length === 0) return undefined;

  const used = compact(elements);
  onKept?.(used);
  const indices = kind === 'points' ? new Uint32Array(0) : elements;
  const positions = new Float32Array(3 * used.length);
  for (let vertex = 0; vertex < used.length; vertex++) {
    for (let axis = 0; axis < 3; axis++)
      positions[3 * vertex + axis] = raw.positions[3 * used[vertex] + axis] - origin[axis];
  }
  return {
    kind,
    positions,
    indices,
    normals: raw.normals && mendedNormals(gather(raw.normals, 3, used), { kind, positions, indices }),
    uvs: raw.uvs?.map((set) => gather(set, 2, used)),
    colors: raw.colors && gather(raw.colors, 4, used),
    radii: raw.radii && gather(raw.radii, 1, used),
    groups: dropped > 0 ? undefined : raw.groups,
    material,
    bounds: bounds.ofPositions(positions),
  } as Primitive;
}

/**
 * For formats without a scene graph: each primitive is placed once, and all share an origin so that no seam opens. The
 * result may keep the arrays that it was given.
 */
export function placeOnce(
  raws: readonly RawPrimitive[],
  looks: { materials: readonly Material[]; images?: readonly EncodedImage[] },
  context: ReadContext,
): Meshes {
  const origin = localOrigin(raws[0]?.positions ?? []);
  const adopted = raws.length === 1 && adoptPrimitive(raws[0], origin);
  const primitives = adopted ? [adopted] : raws.flatMap((raw) => finishPrimitive(raw, origin, context) ?? []);
  const modelFromPrimitive = mat4.translation(origin);
  const placements = primitives.map((_, primitive) => ({ part: 0, primitive, modelFromPrimitive }));
  return { parts: ONE_PART, primitives, placements, materials: looks.materials, images: looks.images ?? [] };
}
