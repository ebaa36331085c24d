import type { SourceFile } from '../../geometry/work/source-file.ts';

/**
 * A scene with levels of detail is cut into folders named LEVEL_PART, and often travels without its `lod-meta.json`.
 * For the description of such a part, this gives the same text as for the other parts of its level.
 */
function levelOf({ path }: SourceFile): string | undefined {
  return /^(.+\/\d{1,2})_\d+\/meta\.json$/i.exec(path)?.[1];
}

/** The files that make one scene with `entry`, in the order of their parts. For any other file, only itself. */
export function partsOfLevel(entry: SourceFile, files: readonly SourceFile[]): SourceFile[] {
  const level = levelOf(entry);
  if (level === undefined) return [entry];
  const partOf = ({ path }: SourceFile): number => Number.parseInt(path.slice(level.length + 1));
  return files.filter((file) => levelOf(file) === level).sort((a, b) => partOf(a) - partOf(b));
}

/**
 * Puts loose folders of parts into one folder, named after the first and the last, so that they open as one scene.
 * Beside a list of levels they stay where that expects them.
 */
export function withPartsInFolder(files: readonly SourceFile[]): readonly SourceFile[] {
  if (files.some(({ path }) => path.toLowerCase() === 'lod-meta.json')) return files;
  const topOf = ({ path }: SourceFile): string => path.split('/')[0];
  const descriptions = files
    .filter(({ path }) => /^[^/]+\/meta\.json$/i.test(path))
    .map((file) => ({ ...file, path: `./${file.path}` }));
  const parents = new Map<string, string>();
  for (const description of descriptions) {
    const folders = partsOfLevel(description, descriptions).map(({ path }) => path.split('/')[1]);
    if (folders.length > 1) for (const folder of folders) parents.set(folder, `${folders[0]} to ${folders.at(-1)}`);
  }
  return files.map((file) =>
    parents.has(topOf(file)) ? { ...file, path: `${parents.get(topOf(file))}/${file.path}` } : file,
  );
}
