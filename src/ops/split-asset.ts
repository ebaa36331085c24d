import { FileIndex } from '../formats/file-index.ts';
import { MAX_SPLATS } from '../formats/limits.ts';
import { leastRowBytes, readPlyHeader } from '../formats/ply/header.ts';
import { isSplatElement } from '../formats/ply/splats.ts';
import { binaryPlyHeader } from '../formats/ply/write-header.ts';
import { sniff } from '../formats/sniff.ts';
import { finestLevel } from '../formats/sog/levels.ts';
import { partsOfLevel } from '../formats/sog/parts.ts';
import { extensionOf, type AssetFiles } from '../formats/source.ts';
import { SPLATS_PER_PAGE } from '../geometry/splats/splats.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';

export interface SplitAsset {
  /** In the order of the whole's splats. Empty if it cannot be split. */
  readonly parts: readonly AssetFiles[];
  /** Each part is one page of a single set of splats. */
  readonly arePages?: boolean;
  readonly warnings: readonly string[];
}

/** A binary splat PLY as a PLY for each page of its splats. */
async function pagesOf({ path, blob }: SourceFile): Promise<SourceFile[]> {
  const header = await readPlyHeader(blob);
  const [vertex] = header.elements;
  const isTable = header.encoding === 'binary_little_endian' && vertex?.properties.every(({ countType }) => !countType);
  if (!isTable || vertex.name !== 'vertex' || !isSplatElement(vertex) || vertex.count > MAX_SPLATS) return [];
  const [rowBytes, properties] = [leastRowBytes(vertex), vertex.properties.map(({ type, name }) => `${type} ${name}`)];
  return Array.from({ length: Math.ceil(vertex.count / SPLATS_PER_PAGE) }, (_, page) => {
    const count = Math.min(SPLATS_PER_PAGE, vertex.count - page * SPLATS_PER_PAGE);
    const start = header.bytes + page * SPLATS_PER_PAGE * rowBytes;
    const own = binaryPlyHeader([{ name: 'vertex', count, properties }], header.comments);
    return { path, blob: new Blob([own, blob.slice(start, start + count * rowBytes)]) };
  });
}

/** A SOG in several parts, or a large splat PLY, as assets that can be read side by side. */
export async function splitAsset({ name, entry, files }: AssetFiles): Promise<SplitAsset> {
  const file = files.find(({ path }) => path === entry);
  const sniffed = file && (await sniff(file));
  const warnings: string[] = [];
  if (!file || sniffed?.kind !== 'model') return { parts: [], warnings };
  if (sniffed.format === 'ply')
    return { parts: (await pagesOf(file)).map((page) => ({ name, entry, files: [page] })), arePages: true, warnings };
  const context = { files: new FileIndex(files), warn: (message: string) => void warnings.push(message) };
  const entries = sniffed.format === 'sog-levels' ? await finestLevel(file, context) : partsOfLevel(file, files);
  const pictures = files.filter(({ path }) => extensionOf(path) !== 'json');
  return { parts: entries.map((part) => ({ name, entry: part.path, files: [part, ...pictures] })), warnings };
}
