/** Files for timing the readers. */
import { writeSplatPly } from '../formats/ply/write-splats.ts';
import { readBytes } from '../formats/bytes/read.ts';
import { inParts } from '../formats/mesh/writer.ts';
import type { TriangleMesh } from '../geometry/meshes/mesh.ts';
import { randomSplats } from '../geometry/splats/random-splats.ts';
import { exportMesh } from '../ops/export-mesh.ts';
import { tessellate } from '../ops/samples/surface.ts';

export interface GeneratedFile {
  readonly blob: Blob;
  /** Of its triangles or splats. */
  readonly count: number;
}

/** A wavy sheet of `side` by `side` squares. */
export const sheet = (side: number): TriangleMesh =>
  tessellate((u, v) => [u, 0.1 * Math.sin(9 * u) * Math.cos(7 * v), v], side, side);

const lines = (count: number, line: (index: number) => string): Blob[] =>
  inParts(count, (first, length) => Array.from({ length }, (_, i) => line(first + i)).join(''));

const point = ({ positions }: TriangleMesh, vertex: number): string =>
  `${positions[3 * vertex].toFixed(6)} ${positions[3 * vertex + 1].toFixed(6)} ${positions[3 * vertex + 2].toFixed(6)}`;

const corners = ({ indices }: TriangleMesh, face: number, offset: number): string =>
  `${indices[3 * face] + offset} ${indices[3 * face + 1] + offset} ${indices[3 * face + 2] + offset}`;

/** With `offset` added to each index: 1 as usual, or minus the number of vertices to count from the end. */
function objOf(mesh: TriangleMesh, offset: number): Blob {
  return new Blob([
    ...lines(mesh.positions.length / 3, (vertex) => `v ${point(mesh, vertex)}\n`),
    ...lines(mesh.indices.length / 3, (face) => `f ${corners(mesh, face, offset)}\n`),
  ]);
}

function textStl(mesh: TriangleMesh): Blob {
  const facet = (face: number): string => {
    const loop = [0, 1, 2].map((corner) => `    vertex ${point(mesh, mesh.indices[3 * face + corner])}\n`).join('');
    return `facet normal 0.000000 1.000000 0.000000\n  outer loop\n${loop}  endloop\nendfacet\n`;
  };
  return new Blob(['solid sheet\n', ...lines(mesh.indices.length / 3, facet), 'endsolid sheet\n']);
}

function textPly(mesh: TriangleMesh): Blob {
  const [vertices, faces] = [mesh.positions.length / 3, mesh.indices.length / 3];
  return new Blob([
    `ply\nformat ascii 1.0\nelement vertex ${vertices}\nproperty float x\nproperty float y\nproperty float z\n`,
    `element face ${faces}\nproperty list uchar int vertex_indices\nend_header\n`,
    ...lines(vertices, (vertex) => `${point(mesh, vertex)}\n`),
    ...lines(faces, (face) => `3 ${corners(mesh, face, 0)}\n`),
  ]);
}

export const MESH_FILES = {
  obj: { extension: 'obj', side: 400, write: (mesh: TriangleMesh): Blob => objOf(mesh, 1) },
  stl: { extension: 'stl', side: 700, write: (mesh: TriangleMesh): Promise<Blob> => exportMesh(mesh, 'stl') },
  'stl-ascii': { extension: 'stl', side: 250, write: textStl },
  ply: { extension: 'ply', side: 700, write: (mesh: TriangleMesh): Promise<Blob> => exportMesh(mesh, 'ply') },
  'ply-ascii': { extension: 'ply', side: 300, write: textPly },
} as const;

/** A large file is one piece many times over, which a blob holds only once. */
const repeated = (piece: Blob, times: number): Blob[] => Array.from({ length: times }, () => piece);

export function largeObj(bytes: number): GeneratedFile {
  const mesh = sheet(280);
  const piece = objOf(mesh, -mesh.positions.length / 3);
  const times = Math.ceil(bytes / piece.size);
  return { blob: new Blob(repeated(piece, times)), count: (times * mesh.indices.length) / 3 };
}

export async function largeSplatPly(bytes: number): Promise<GeneratedFile> {
  const block = randomSplats({ count: 50_000, seed: 1, shDegree: 3, scales: [0.0005, 0.003] });
  const whole = await writeSplatPly({ shDegree: 3, blocks: [block] });
  const [header] = /^.*?end_header\n/s.exec(new TextDecoder('latin1').decode(await readBytes(whole, 0, 4096)))!;
  const times = Math.ceil(bytes / whole.size);
  const count = times * block.count;
  const body = repeated(whole.slice(header.length), times);
  return { blob: new Blob([header.replace(`vertex ${block.count}`, `vertex ${count}`), ...body]), count };
}
