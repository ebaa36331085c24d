import type { TriangleMesh } from '../../geometry/mesh.ts';
import type { Vec3 } from '../../geometry/vec3.ts';

/** The file's coordinates are the mesh's plus `origin`. */
export type MeshWriter = (mesh: TriangleMesh, origin: Vec3) => Blob | Promise<Blob>;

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
