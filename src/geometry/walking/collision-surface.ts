import type { Vec3 } from '../maths/vec3.ts';

/** What is solid in a scene, for someone who walks through it: upright columns on a square grid, each with solid spans. */
export interface CollisionSurface {
  /** The grid's least corner, in world space. */
  readonly origin: Vec3;
  /** The side of a cell. */
  readonly cell: number;
  readonly eyeHeight: number;
  readonly columnsX: number;
  readonly columnsZ: number;
  /** Where each column's heights begin, along x and then z, and where the last one's end. */
  readonly starts: Uint32Array;
  /** The bottom and the top of each span, in cells above the origin, from the lowest span up. */
  readonly heights: Uint16Array;
}

const VERSION = 1;
const HEADER_VALUES = 8;

/** A walker's eyes are at most this many cells up, which bounds the work of a step. */
const MAX_EYE_CELLS = 64;

/** Eight doubles, and then in 16 bits each column's number of heights, and the heights. It deflates well. */
export function packCollision(surface: CollisionSurface): Blob {
  const { origin, cell, eyeHeight, columnsX, columnsZ, starts, heights } = surface;
  const counts = Uint16Array.from({ length: columnsX * columnsZ }, (_, column) => starts[column + 1] - starts[column]);
  return new Blob([Float64Array.of(VERSION, ...origin, cell, eyeHeight, columnsX, columnsZ), counts, heights.slice()]);
}

/** For untrusted bytes. */
export function unpackCollision(bytes: ArrayBuffer): CollisionSurface {
  const damaged = new Error('The ground to walk on is damaged, or comes from a newer Tessera.');
  if (bytes.byteLength < 8 * HEADER_VALUES || bytes.byteLength % 2 !== 0) throw damaged;
  const header = new Float64Array(bytes, 0, HEADER_VALUES);
  const [version, x, y, z, cell, eyeHeight, columnsX, columnsZ] = header;
  const [words, columns] = [new Uint16Array(bytes, header.byteLength), columnsX * columnsZ];
  const hasSize = [columnsX, columnsZ].every((side) => Number.isInteger(side) && side > 0) && columns <= words.length;
  const hasScale = cell > 0 && eyeHeight >= cell && eyeHeight <= MAX_EYE_CELLS * cell;
  if (version !== VERSION || !header.every(Number.isFinite) || !hasSize || !hasScale) throw damaged;
  const starts = new Uint32Array(columns + 1);
  for (let column = 0; column < columns; column++) starts[column + 1] = starts[column] + words[column];
  if (columns + starts[columns] !== words.length) throw damaged;
  return { origin: [x, y, z], cell, eyeHeight, columnsX, columnsZ, starts, heights: words.subarray(columns) };
}
