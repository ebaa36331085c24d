import type { Primitive, TriangleMesh } from '../../geometry/meshes/mesh.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Team } from '../team/team.ts';

export interface Teamwork {
  /** Shares the writing of a large file. */
  readonly team?: Team;
  /** Is given the share done, rising from 0 to 1. */
  readonly onProgress?: (share: number) => void;
}

export interface MeshToWrite extends TriangleMesh {
  /** Triangles, unless it names another kind, which only OBJ and PLY hold. */
  readonly kind?: Primitive['kind'];
  /** As in a `Primitive`. STL has no place for them. */
  readonly colors?: Uint8Array<ArrayBuffer>;
  /** For OBJ and PLY: faces of four vertices each, to write in place of the triangles. */
  readonly quads?: Uint32Array;
  /** The unit that a 3MF declares. By default 1. */
  readonly millimetresPerUnit?: number;
}

/** The file's coordinates are the mesh's plus `origin`. */
export type MeshWriter = (mesh: MeshToWrite, origin: Vec3, options?: Teamwork) => Blob | Promise<Blob>;

const RECORDS_PER_PART = 65536;

/** A file's records in parts, so that no array or string has to hold them all. */
export function inParts(total: number, write: (first: number, count: number) => BlobPart): Blob[] {
  const parts: Blob[] = [];
  for (let first = 0; first < total; first += RECORDS_PER_PART) {
    parts.push(new Blob([write(first, Math.min(RECORDS_PER_PART, total - first))]));
  }
  return parts;
}

export function binaryRecords(
  total: number,
  recordBytes: number,
  write: (view: DataView, at: number, record: number) => void,
): Blob[] {
  return inParts(total, (first, count) => {
    const view = new DataView(new ArrayBuffer(count * recordBytes));
    for (let i = 0; i < count; i++) write(view, i * recordBytes, first + i);
    return view;
  });
}
