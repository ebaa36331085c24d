/** The long lists of an OBJ, which a team writes in pieces. */
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Bytes } from '../bytes/read.ts';
import { TextBytes } from '../bytes/text-bytes.ts';
import { rowsIn, type Run } from '../mesh/text-pieces.ts';

interface Vertices {
  readonly positions: Float32Array;
  readonly origin: Vec3;
  /** Four bytes each. */
  readonly colors?: Uint8Array;
}

interface Attributes {
  readonly keyword: 'vt' | 'vn';
  readonly values: Float32Array;
}

interface Elements {
  readonly keyword: 'f' | 'l';
  readonly corners: Uint32Array;
  /** Each corner's position, if that is not its vertex's own. */
  readonly places?: Uint32Array;
  /** What is added to a vertex for the number of its texture coordinates, and of its normal, if it has them. */
  readonly uvShift?: number;
  readonly normalShift?: number;
}

export type ObjRows = Vertices | Attributes | Elements;

const USUAL_ROW_BYTES = 40;

function writeVertices(obj: TextBytes, { positions, origin, colors }: Vertices, count: number): void {
  for (let vertex = 0; vertex < count; vertex++) {
    obj.ascii('v');
    for (let axis = 0; axis < 3; axis++) obj.ascii(' ').coordinate(positions[3 * vertex + axis], origin[axis]);
    for (let channel = 0; colors && channel < 3; channel++)
      obj.ascii(' ').rounded(colors[4 * vertex + channel] / 255, 4);
    obj.ascii('\n');
  }
}

function writeAttributes(obj: TextBytes, { keyword, values }: Attributes, count: number): void {
  for (let at = 0; at < values.length;) {
    obj.ascii(keyword);
    for (const end = at + values.length / count; at < end; at++) obj.ascii(' ').rounded(values[at], 6);
    obj.ascii('\n');
  }
}

function writeElements(obj: TextBytes, elements: Elements, count: number): void {
  const { keyword, corners, places = corners, uvShift, normalShift } = elements;
  for (let at = 0; at < corners.length;) {
    obj.ascii(keyword);
    for (const end = at + corners.length / count; at < end; at++) {
      obj.ascii(' ').integer(places[at] + 1);
      if (uvShift !== undefined || normalShift !== undefined) obj.ascii('/');
      if (uvShift !== undefined) obj.integer(corners[at] + uvShift);
      if (normalShift !== undefined) obj.ascii('/').integer(corners[at] + normalShift);
    }
    obj.ascii('\n');
  }
}

/** Each string is a line. */
export function writeRows(runs: readonly Run<ObjRows>[]): Bytes {
  const obj = new TextBytes(USUAL_ROW_BYTES * rowsIn(runs));
  for (const run of runs) {
    if (typeof run === 'string') obj.text(run).ascii('\n');
    else if ('positions' in run) writeVertices(obj, run, run.count);
    else if ('values' in run) writeAttributes(obj, run, run.count);
    else writeElements(obj, run, run.count);
  }
  return obj.bytes;
}
