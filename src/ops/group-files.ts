import type { References } from '../formats/file-format.ts';
import { FileIndex, type Reference } from '../formats/file-index.ts';
import { FormatError, messageOf } from '../formats/format-error.ts';
import { referencesOf } from '../formats/references.ts';
import { EXCHANGE_FORMATS, sniff, SUPPORTED, type Sniffed } from '../formats/sniff.ts';
import { partsOfLevel } from '../formats/sog/parts.ts';
import { baseName, folderOf, type AssetFiles } from '../formats/source.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';

export interface GroupedFiles {
  readonly assets: AssetFiles[];
  readonly refused: FormatError[];
}

export interface GroupOptions {
  /** Makes an asset of each file, if all are loose pictures. Beside other files, a picture is taken for a texture. */
  readonly pictures?: boolean;
  /** Makes an asset of each loose .hdr or .exr file. */
  readonly panoramas?: boolean;
  /** The files of a zip, which become one object, so that one model in two formats would be drawn twice. */
  readonly asOne?: boolean;
}

const SNIFFS_AT_ONCE = 16;
const BY_NAME = new Intl.Collator('en', { numeric: true });

/** What file managers and version control leave in folders and zips. */
export function isClutter(path: string): boolean {
  return /(^|\/)(__MACOSX\/|\.git\/|\._|(\.DS_Store|Thumbs\.db|desktop\.ini)$)/i.test(path);
}

/** Every SOG's description has the same name, so its folder names it. */
function assetName({ path }: SourceFile): string {
  return (/^(lod-)?meta\.json$/i.test(baseName(path)) && baseName(folderOf(path))) || baseName(path);
}

/** The files that `starts` lead to, themselves first. */
async function reach(starts: SourceFile[], follow: (file: SourceFile) => Promise<SourceFile[]>): Promise<SourceFile[]> {
  const reached = new Set(starts);
  for (const file of reached) for (const next of await follow(file)) reached.add(next);
  return [...reached];
}

/** Files that nobody asked for by name are passed over; a folder is only refused when nothing in it opens. */
function refusals(leftOver: [SourceFile, Sniffed][], assets: readonly AssetFiles[]): FormatError[] {
  const topFolder = (path: string): string => (path.includes('/') ? path.slice(0, path.indexOf('/')) : '');
  const fruitful = new Set(assets.flatMap(({ files }) => files.map(({ path }) => topFolder(path))));
  const barren = new Map<string, FormatError[]>();
  const refused: FormatError[] = [];
  for (const [{ path }, sniffed] of leftOver) {
    if (sniffed.kind === 'model') continue;
    const [error, folder] = [new FormatError(baseName(path), sniffed.reason), topFolder(path)];
    if (folder === '') {
      if (sniffed.kind !== 'companion' || assets.length === 0) refused.push(error);
    } else if (!fruitful.has(folder)) {
      if (!barren.has(folder)) barren.set(folder, []);
      if (sniffed.kind === 'foreign') barren.get(folder)!.push(error);
    } else if (sniffed.kind === 'foreign') refused.push(error);
  }
  for (const [folder, errors] of barren) {
    if (errors.length > 0) refused.push(...errors);
    else if (assets.length === 0)
      refused.push(new FormatError(folder, `it holds no model. Tessera opens ${SUPPORTED}`));
  }
  return refused;
}

/** Several at a time, since the first bytes of a file take a browser milliseconds to fetch. */
async function sniffAll(files: readonly SourceFile[]): Promise<Map<SourceFile, Sniffed>> {
  const unreadable = (error: unknown): Sniffed => ({
    kind: 'foreign',
    reason: `it could not be read (${messageOf(error)})`,
  });
  const kinds = new Map<SourceFile, Sniffed>();
  for (let first = 0; first < files.length; first += SNIFFS_AT_ONCE) {
    const some = files.slice(first, first + SNIFFS_AT_ONCE);
    const found = await Promise.all(some.map((file) => sniff(file).catch(unreadable)));
    some.forEach((file, i) => kinds.set(file, found[i]));
  }
  return kinds;
}

/** Keeps the files of an exchange format only if there is no model in an ordinary format, or in a better exchange format. */
function setAsideAlternatives(kinds: Map<SourceFile, Sniffed>): void {
  const rankOf = (kind: Sniffed): number => (kind.kind === 'model' ? EXCHANGE_FORMATS.indexOf(kind.format) : Infinity);
  const best = Math.min(...new Set(Array.from(kinds.values(), rankOf)));
  const reason = 'it is left out, since the zip also holds a model in another format. Unpack the zip to open it';
  for (const [file, kind] of kinds)
    if (kind.kind === 'model' && rankOf(kind) > best) kinds.set(file, { kind: 'foreign', reason });
}

/** Sorts a drop into assets, each with only the side files that it needs. It reads headers, and decodes nothing. */
export async function groupFiles(
  dropped: readonly SourceFile[],
  { pictures, panoramas, asOne }: GroupOptions = {},
): Promise<GroupedFiles> {
  const wanted = dropped.filter(({ path }) => !isClutter(path));
  // Loose files keep the order they were given in; a folder is listed in no particular order.
  const files = [
    ...wanted.filter(({ path }) => !path.includes('/')),
    ...wanted.filter(({ path }) => path.includes('/')).sort((a, b) => BY_NAME.compare(a.path, b.path)),
  ];
  const kinds = await sniffAll(files);
  if (asOne) setAsideAlternatives(kinds);

  if (
    pictures &&
    [...kinds].every(
      ([{ path }, kind]) => kind.kind !== 'model' && kind.isPicture && (files.length === 1 || !path.includes('/')),
    )
  ) {
    return {
      assets: files.map((file) => ({ name: baseName(file.path), entry: file.path, files: [file], isPicture: true })),
      refused: [],
    };
  }

  const index = new FileIndex(files);
  const references = new Map<SourceFile, References>();
  const follow = (pick: (all: References) => readonly Reference[]) => async (file: SourceFile) => {
    // A lone file can name no other, and finding what it names may take a read of all of it.
    if (!references.has(file))
      references.set(file, files.length > 1 ? await referencesOf(file, kinds.get(file)) : { needed: [] });
    return pick(references.get(file)!).flatMap((reference) => index.find(file, reference) ?? []);
  };
  const entries = new Set<SourceFile>();
  const claimed = new Set<SourceFile>();
  for (const file of files) {
    if (kinds.get(file)?.kind !== 'model' || claimed.has(file)) continue;
    const [, ...belongings] = await reach(
      [file],
      follow(({ needed, coarser = [] }) => [needed, ...coarser].flat()),
    );
    for (const other of belongings) {
      claimed.add(other);
      entries.delete(other);
    }
    entries.add(file);
  }

  const assets: AssetFiles[] = [];
  const [candidates, neededBy] = [[...entries], follow(({ needed }) => needed)];
  for (const entry of candidates) {
    const parts = partsOfLevel(entry, candidates);
    if (parts[0] !== entry) continue;
    const name = parts.length > 1 ? baseName(folderOf(folderOf(entry.path))) : assetName(entry);
    const { needed, coarser = [], isStreamable } = references.get(entry)!;
    const isThere = (level: readonly Reference[]): boolean => level.every((each) => index.find(entry, each));
    const filesFor = (level: readonly Reference[]): Promise<SourceFile[]> =>
      reach(parts, (file) => (file === entry ? follow(() => level) : neededBy)(file));
    const everyLevel = [needed, ...coarser].flat();
    assets.push({
      name,
      entry: entry.path,
      files: await filesFor([needed, ...coarser].find(isThere) ?? needed),
      ...(isStreamable && isThere(everyLevel) && { allLevels: await filesFor(everyLevel) }),
    });
  }
  for (const [file, kind] of kinds) {
    if (!panoramas || kind.kind === 'model' || !kind.isPanorama || (files.length > 1 && file.path.includes('/')))
      continue;
    // One that a model names is its texture, such as a normal map.
    if (claimed.has(file)) continue;
    assets.push({ name: baseName(file.path), entry: file.path, files: [file], isPanorama: true });
    claimed.add(file);
  }
  return {
    assets,
    refused: refusals(
      [...kinds].filter(([file]) => !claimed.has(file)),
      assets,
    ),
  };
}
