import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { gather } from '../../geometry/maths/arrays.ts';
import { inPieces, ROWS_PER_PIECE, runsOf, type Run } from '../mesh/text-pieces.ts';
import type { MeshToWrite, Teamwork } from '../mesh/writer.ts';
import { ALONE, inOrder } from '../team/team.ts';
import type { ObjRows } from './write-rows.ts';

/** A run of the mesh's elements that uses a run of its vertices. */
export interface ObjPart {
  /** It begins an object of this name. */
  readonly object?: string;
  readonly material?: string;
  /** It begins a group of this name. */
  readonly group?: string;
  readonly cornerCount: number;
  readonly firstVertex: number;
  /** Of its own vertices, with v = 0 at the picture's bottom row. */
  readonly uvs?: Float32Array;
  readonly normals?: Float32Array;
}

export interface ObjToWrite extends MeshToWrite {
  readonly parts?: readonly ObjPart[];
  /** The name of its MTL file. */
  readonly library?: string;
  /** For each vertex that the indices name, its place among the positions and colours, if vertices share those. */
  readonly positionOf?: Uint32Array;
}

/** Without compression, a worker is only worth starting for so many pieces. */
const PIECES_PER_WORKER = 16;

/** A space would begin another name, and the other signs a comment or a line that goes on. */
export const asWord = (name: string): string => name.trim().replace(/[\s\p{Cc}#\\"]+/gu, '_') || '_';

const attributeRuns = (keyword: 'vt' | 'vn', width: number, values: Float32Array): Iterable<Run<ObjRows>> =>
  runsOf(values.length / width, (first, end) => ({ keyword, values: values.slice(width * first, width * end) }));

function* elementRuns({ kind, indices, quads, positionOf, parts }: ObjToWrite): Generator<Run<ObjRows>> {
  const [allCorners, width] = quads ? [quads, 4] : [indices, kind === 'lines' ? 2 : 3];
  // A quad stands for two triangles.
  const indicesEach = quads ? 6 : width;
  let [done, uvCount, normalCount] = [0, 0, 0];
  for (const part of parts ?? [{ cornerCount: indices.length, firstVertex: 0 } as ObjPart]) {
    const { object, material, group, uvs, normals, firstVertex } = part;
    const shifts = { uvShift: uvs && uvCount + 1 - firstVertex, normalShift: normals && normalCount + 1 - firstVertex };
    if (object !== undefined) yield `o ${asWord(object)}`;
    if (uvs) yield* attributeRuns('vt', 2, uvs);
    if (normals) yield* attributeRuns('vn', 3, normals);
    if (material !== undefined) yield `usemtl ${material}`;
    if (group !== undefined) yield `g ${asWord(group)}`;
    const count = part.cornerCount / indicesEach;
    yield* runsOf<ObjRows>(count, (first, end) => {
      const corners = allCorners.slice(width * (done + first), width * (done + end));
      const places = positionOf && gather(positionOf, 1, corners);
      return { keyword: kind === 'lines' ? 'l' : 'f', corners, places, ...shifts };
    });
    done += count;
    uvCount += (uvs?.length ?? 0) / 2;
    normalCount += (normals?.length ?? 0) / 3;
  }
}

function* objRuns(mesh: ObjToWrite, origin: Vec3): Generator<Run<ObjRows>> {
  const { positions, colors, library } = mesh;
  yield '# Written by Tessera';
  if (library) yield `mtllib ${library}`;
  yield* runsOf(positions.length / 3, (first, end) => ({
    positions: positions.slice(3 * first, 3 * end),
    colors: colors?.slice(4 * first, 4 * end),
    origin,
  }));
  yield* elementRuns(mesh);
}

export async function writeObj(
  mesh: ObjToWrite,
  origin: Vec3,
  { team = ALONE, onProgress }: Teamwork = {},
): Promise<Blob> {
  const pieces = (mesh.positions.length + mesh.indices.length) / 3 / ROWS_PER_PIECE;
  const parts: Blob[] = [];
  for await (const bytes of inOrder(
    team.hire(pieces / PIECES_PER_WORKER),
    'objLines',
    inPieces(objRuns(mesh, origin)),
  )) {
    parts.push(new Blob([bytes]));
    onProgress?.(Math.min(1, parts.length / pieces));
  }
  return new Blob(parts, { type: 'model/obj' });
}
