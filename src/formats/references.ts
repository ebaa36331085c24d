import type { SourceFile } from '../geometry/work/source-file.ts';
import { anywhere, type References } from './file-format.ts';
import { formatOf } from './formats.ts';
import { parseMtl, texturePaths } from './obj/mtl.ts';
import { sniff, type Sniffed } from './sniff.ts';
import { extensionOf } from './source.ts';

async function list(file: SourceFile, known?: Sniffed): Promise<References> {
  const sniffed = known ?? (await sniff(file));
  const format = sniffed.kind === 'model' && sniffed.format !== 'zip' ? formatOf(sniffed.format) : undefined;
  if (format?.references) return format.references(file);
  if (extensionOf(file.path) !== 'mtl') return { needed: [] };
  return { needed: anywhere([...(await parseMtl(file.blob)).values()].flatMap(texturePaths)) };
}

/** The files that a file names. A damaged one names none: opening it is what reports the damage. */
export function referencesOf(file: SourceFile, sniffed?: Sniffed): Promise<References> {
  return list(file, sniffed).catch(() => ({ needed: [] }));
}
