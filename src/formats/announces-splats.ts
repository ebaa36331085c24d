import type { SourceFile } from '../geometry/work/source-file.ts';
import { isCompressedSplatElement } from './ply/compressed-splats.ts';
import { FORMAT_NAMES, formatOf } from './formats.ts';
import { readPlyHeader } from './ply/header.ts';
import { isSplatElement } from './ply/splats.ts';
import { sniff, type Format } from './sniff.ts';
import { extensionOf } from './source.ts';

const SPLAT_FORMATS: readonly Format[] = FORMAT_NAMES.filter((name) => formatOf(name).isSplats);

/** Whether a file's first bytes already show that it holds splats. Those within a glTF or a plain zip do not show. */
export async function announcesSplats(file: SourceFile): Promise<boolean> {
  const sniffed = await sniff(file);
  if (sniffed.kind !== 'model') return false;
  if (sniffed.format !== 'ply') return SPLAT_FORMATS.includes(sniffed.format) || extensionOf(file.path) === 'sog';
  const { elements } = await readPlyHeader(file.blob);
  return elements.some((element) => isSplatElement(element) || isCompressedSplatElement(element));
}
