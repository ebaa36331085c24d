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
