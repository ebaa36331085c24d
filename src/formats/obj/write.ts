import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { coordinateText, inParts, type MeshToWrite } from '../mesh/writer.ts';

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

/** A space would begin another name, and the other signs a comment or a line that goes on. */
export const asWord = (name: string): string => name.trim().replace(/[\s\p{Cc}#\\"]+/gu, '_') || '_';

const lines = (count: number, line: (index: number) => string): Blob[] =>
  inParts(count, (first, length) => Array.from({ length }, (_, i) => line(first + i)).join(''));

function attributeLines(keyword: string, width: number, values: Float32Array = new Float32Array(0)): Blob[] {
  return lines(values.length / width, (vertex) => {
    let line = keyword;
    for (let at = width * vertex; at < width * (vertex + 1); at++)
      line += ` ${Math.round(1e6 * values[at]) / 1e6 || 0}`;
    return `${line}\n`;
  });
}

function elementLines({ kind, indices, quads, positionOf, parts }: ObjToWrite): BlobPart[] {
  const [corners, width] = quads ? [quads, 4] : [indices, kind === 'lines' ? 2 : 3];
  // A quad stands for two triangles.
  const indicesEach = quads ? 6 : width;
  const written: BlobPart[] = [];
  let [done, uvCount, normalCount] = [0, 0, 0];
  for (const part of parts ?? [{ cornerCount: indices.length, firstVertex: 0 } as ObjPart]) {
    const { object, material, group, uvs, normals, firstVertex } = part;
    const [start, uvShift, normalShift] = [done, uvCount + 1 - firstVertex, normalCount + 1 - firstVertex];
    const element = (index: number): string => {
      let line = kind === 'lines' ? 'l' : 'f';
      for (let at = width * (start + index); at < width * (start + index + 1); at++) {
        const vertex = corners[at];
        line += ` ${(positionOf ? positionOf[vertex] : vertex) + 1}`;
        if (uvs || normals) line += `/${uvs ? vertex + uvShift : ''}${normals ? `/${vertex + normalShift}` : ''}`;
      }
      return `${line}\n`;
    };
    if (object !== undefined) written.push(`o ${asWord(object)}\n`);
    written.push(...attributeLines('vt', 2, uvs), ...attributeLines('vn', 3, normals));
    if (material !== undefined) written.push(`usemtl ${material}\n`);
    const count = part.cornerCount / indicesEach;
    if (group !== undefined) written.push(`g ${asWord(group)}\n`);
    written.push(...lines(count, element));
    done += count;
    uvCount += (uvs?.length ?? 0) / 2;
    normalCount += (normals?.length ?? 0) / 3;
  }
  return written;
}

export function writeObj(mesh: ObjToWrite, origin: Vec3): Blob {
  const { positions, colors, library } = mesh;
  const vertices = lines(positions.length / 3, (vertex) => {
    const values = origin.map((offset, axis) => coordinateText(positions[3 * vertex + axis], offset));
    if (colors) values.push(...[0, 1, 2].map((channel) => (colors[4 * vertex + channel] / 255).toFixed(4)));
    return `v ${values.join(' ')}\n`;
  });
  const head = `# Written by Tessera\n${library ? `mtllib ${library}\n` : ''}`;
  return new Blob([head, ...vertices, ...elementLines(mesh)], { type: 'model/obj' });
}
