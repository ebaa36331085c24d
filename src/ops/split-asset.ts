import { FileIndex } from '../formats/file-index.ts';
import { sniff } from '../formats/sniff.ts';
import { finestLevel } from '../formats/sog/levels.ts';
import { partsOfLevel } from '../formats/sog/parts.ts';
import { extensionOf, type AssetFiles } from '../formats/source.ts';

export interface SplitAsset {
  /** In the order of the whole's splats. Empty if it cannot be split. */
  readonly parts: readonly AssetFiles[];
  readonly warnings: readonly string[];
}

/** A SOG in several parts as an asset for each, so that they can be read side by side. */
export async function splitAsset({ name, entry, files }: AssetFiles): Promise<SplitAsset> {
  const file = files.find(({ path }) => path === entry);
  const sniffed = file && (await sniff(file));
  const warnings: string[] = [];
  if (!file || sniffed?.kind !== 'model') return { parts: [], warnings };
  const context = { files: new FileIndex(files), warn: (message: string) => void warnings.push(message) };
  const entries = sniffed.format === 'sog-levels' ? await finestLevel(file, context) : partsOfLevel(file, files);
  const pictures = files.filter(({ path }) => extensionOf(path) !== 'json');
  return { parts: entries.map((part) => ({ name, entry: part.path, files: [part, ...pictures] })), warnings };
}
