/** For the tests of readers: small files, and plain views of what comes out of them. */
import { openAsBlob, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { FormatError } from '../formats/format-error.ts';
import type { AssetFiles } from '../formats/source.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import { mergeTriangles } from '../geometry/meshes/merge-triangles.ts';
import type { Model } from '../geometry/models/model.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';
import { openAsset, readAsset } from './open.ts';
import { partTree, type PartInfo } from './part-tree.ts';

export const CORPUS = process.env.TESSERA_CORPUS;

export const fileOf = (path: string, ...parts: BlobPart[]): SourceFile => ({ path, blob: new Blob(parts) });

export const bytesOf = async ({ blob }: SourceFile): Promise<Uint8Array<ArrayBuffer>> =>
  new Uint8Array(await blob.arrayBuffer());

/** The first file is the entry. */
export const assetOf = (...files: SourceFile[]): AssetFiles => ({
  name: basename(files[0].path),
  entry: files[0].path,
  files,
});

export const open = (...files: SourceFile[]): Promise<Model> => openAsset(assetOf(...files));

/** The message of a refusal that a reader foresaw. Anything else, success included, is thrown. */
export async function refusal(...files: SourceFile[]): Promise<string> {
  try {
    await open(...files);
  } catch (error) {
    if (error instanceof FormatError && error.cause === undefined) return error.message;
    throw error;
  }
  throw new Error(`${files[0].path} opened`);
}

/** A file or folder of the corpus, as a drop would give it. */
export function corpusFiles(path: string): Promise<SourceFile[]> {
  const start = join(CORPUS ?? '', path);
  const inside = statSync(start).isDirectory() ? readdirSync(start, { recursive: true, encoding: 'utf8' }) : [''];
  const paths = inside.map((name) => join(start, name)).filter((each) => statSync(each).isFile());
  return Promise.all(
    paths.map(async (each) => ({ path: relative(dirname(start), each), blob: await openAsBlob(each) })),
  );
}

/** The corners of every placed triangle, in the file's coordinates. */
export function trianglesOf(model: Model): vec3.Vec3[][] {
  const { mesh, origin } = mergeTriangles(model);
  return Array.from({ length: mesh.indices.length / 3 }, (_, i) =>
    [0, 1, 2].map((corner) => vec3.add(vec3.at(mesh.positions, mesh.indices[3 * i + corner]), origin)),
  );
}

/** A model's tree of parts with their triangles, as in "cart 8 (wheel 4, axle 4)". */
export function outlineOf(model: Model): string {
  const listed = (parts: readonly PartInfo[]): string =>
    parts
      .map(({ name, triangles, children }) => `${name} ${triangles}${children[0] ? ` (${listed(children)})` : ''}`)
      .join(', ');
  return listed(partTree(model));
}

export type SplatColumns = Record<'positions' | 'logScales' | 'rotations' | 'opacities' | 'dc' | 'sh', number[]>;

/** What the readers give before it is packed, with palettes looked up. */
export async function splatsOf(...files: SourceFile[]): Promise<SplatColumns> {
  const columns: SplatColumns = { positions: [], logScales: [], rotations: [], opacities: [], dc: [], sh: [] };
  await readAsset(assetOf(...files), async ({ splats = [] }) => {
    for await (const { blocks, shPalette, shDegree } of splats) {
      const width = 3 * ((shDegree + 1) ** 2 - 1);
      for await (const block of blocks) {
        for (const [name, column] of Object.entries(columns)) {
          for (const value of block[name as keyof SplatColumns] ?? []) column.push(value);
        }
        for (const label of block.shLabels ?? [])
          columns.sh.push(...shPalette!.subarray(label * width, (label + 1) * width));
      }
    }
  });
  return columns;
}

/** Enough of a PNG to be taken for one; readers never decode images. */
export const PNG_START = new Uint8Array([0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10]);
