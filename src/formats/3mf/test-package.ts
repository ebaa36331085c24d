/** For tests: small 3MF packages of boxes. */
import { openAsBlob } from 'node:fs';
import { strToU8, zipSync } from 'fflate';
import type { SourceFile } from '../../geometry/work/source-file.ts';

export const fixture = async (name: string): Promise<SourceFile> => ({
  path: name,
  blob: await openAsBlob(new URL(`fixtures/${name}`, import.meta.url)),
});

export const model = (resources: string, build = '<item objectid="1"/>', more = ''): string =>
  `<?xml version="1.0"?><model ${more}><resources>${resources}</resources><build>${build}</build></model>`;

export function packed(parts: string | Record<string, string | Uint8Array>, path = 'a.3mf'): SourceFile {
  const entries = Object.entries(typeof parts === 'string' ? { '3D/3dmodel.model': parts } : parts);
  const files = entries.map(([name, data]) => [name, typeof data === 'string' ? strToU8(data) : data]);
  return { path, blob: new Blob([zipSync(Object.fromEntries(files)) as Uint8Array<ArrayBuffer>]) };
}

/** The lowest corner, then the highest. */
export type Box = readonly [number, number, number, number, number, number];

const BOX_FACES = '021 123 456 576 014 154 263 367 042 246 135 375'.split(' ');

/** One mesh, with twelve triangles for each box. `edit` may change each triangle's tag. */
export function boxMesh(boxes: readonly Box[], edit = (tag: string, _index: number): string => tag): string {
  const vertices = boxes.flatMap((box) =>
    Array.from(
      { length: 8 },
      (_, i) => `<vertex x="${box[i & 1 ? 3 : 0]}" y="${box[i & 2 ? 4 : 1]}" z="${box[i & 4 ? 5 : 2]}"/>`,
    ),
  );
  const triangles = boxes.flatMap((_, box) =>
    BOX_FACES.map(
      (face) => `<triangle ${[0, 1, 2].map((i) => `v${i + 1}="${8 * box + Number(face[i])}"`).join(' ')}/>`,
    ),
  );
  return `<mesh><vertices>${vertices.join('')}</vertices><triangles>${triangles.map(edit).join('')}</triangles></mesh>`;
}
